# Deploys a pull request to Dagster+, and fails it if a CDC contract is broken there.
name: Branch deployment

on: pull_request

permissions:
  contents: read
  pull-requests: read

concurrency:
  group: branch-deployment-${{ github.ref }}
  cancel-in-progress: true

env:
  DAGSTER_CLOUD_ORGANIZATION: ${{ vars.DAGSTER_CLOUD_ORGANIZATION }}
  DAGSTER_CLOUD_API_TOKEN: ${{ secrets.DAGSTER_CLOUD_API_TOKEN }}
  GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}

jobs:
  contracts:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0 # The bundle needs the base commit.

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install
        run: pip install -e . dagster-dg-cli setuptools uv

      # The deployment has no git history. A bundle takes the place of cdclint.toml in its folder.
      - name: Bundle the contract files
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: cdclint bundle --base "$(git merge-base "$BASE" HEAD)" --out .

      - name: Deploy
        run: >
          dg plus deploy --yes --deployment prod --deployment-type branch
          --agent-type serverless --build-strategy python-executable

      # Unlike `dagster-cloud job launch --wait`, this exits 1 when the run fails.
      - name: Check the contracts
        run: |
          deployment=$(dagster-cloud ci branch-deployment . --read-only)
          dg api run launch --deployment "$deployment" --location shop \
            --job cdclint_checks --wait --interval 5
