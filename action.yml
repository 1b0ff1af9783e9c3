name: cdclint
description: Check that migrations, a Debezium connector and warehouse DDL agree.
branding:
  icon: git-merge
  color: blue

inputs:
  migrations:
    description: The source's migrations, as [dialect:]PATH. With no inputs named, cdclint.toml is used.
  connector:
    description: The Debezium connector's config, one a line.
  sink:
    description: The warehouse's DDL, as [dialect:]PATH, one a line.
  sink-connector:
    description: The sink connectors' configs, one a line.
  fail-on:
    description: error, warning or info. By default what the settings say, or else error.
  disable:
    description: Rules whose findings are not shown, split by commas or lines.
  debezium-version:
    description: Such as 3.6.
  clickhouse-version:
    description: Such as 26.11.
  base:
    description: The git ref for the diff rules. By default the pull request's base; none turns them off.
  working-directory:
    description: The folder that the paths start from.
    default: .
  version:
    description: The git tag of cdclint to install. With latest, the action's own checkout is installed.
    default: latest

outputs:
  exit-code:
    description: 0 if nothing is at or above fail-on, 1 if something is, 2 if the run could not be made.
    value: ${{ steps.lint.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - id: lint
      shell: bash
      env:
        INPUT_MIGRATIONS: ${{ inputs.migrations }}
        INPUT_CONNECTOR: ${{ inputs.connector }}
        INPUT_SINK: ${{ inputs.sink }}
        INPUT_SINK_CONNECTOR: ${{ inputs.sink-connector }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_DISABLE: ${{ inputs.disable }}
        INPUT_DEBEZIUM_VERSION: ${{ inputs.debezium-version }}
        INPUT_CLICKHOUSE_VERSION: ${{ inputs.clickhouse-version }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_VERSION: ${{ inputs.version }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        ACTION_PATH: ${{ github.action_path }}
        ACTION_URL: ${{ github.server_url }}/${{ github.action_repository || github.repository }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        status=2
        trap 'echo "exit-code=$status" >> "$GITHUB_OUTPUT"; exit "$status"' EXIT

        package=$ACTION_PATH
        if [[ ${INPUT_VERSION:-latest} != latest ]]; then
          package="git+$ACTION_URL@$INPUT_VERSION"
        fi
        venv=$(mktemp -d "${RUNNER_TEMP:-/tmp}/cdclint.XXXXXX")
        "${PYTHON:-python3}" -I -m venv "$venv"
        PATH="$(cd "$venv" && pwd)/$([[ -d $venv/Scripts ]] && echo Scripts || echo bin):$PATH"
        pip install --quiet --disable-pip-version-check "$package"
        cd -- "${INPUT_WORKING_DIRECTORY:-.}"

        base=${INPUT_BASE:-$PULL_REQUEST_BASE}
        commit=
        if [[ -n $base && $base != none ]]; then
          fetch=(git fetch --quiet --no-tags)
          if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
            fetch+=(--depth=1)
          fi
          # Only a name is fetched: with a colon, git would write to a local ref.
          if [[ $base != *:* && $base != HEAD ]] && "${fetch[@]}" -- origin "${base#origin/}"; then
            base=FETCH_HEAD
          fi
          commit=$(git rev-parse --verify --quiet --end-of-options "$base^{commit}") ||
            echo "::notice title=cdclint::The base was not found, so the diff rules are skipped."
        fi

        arguments=("--base=$commit")
        add() {
          while read -r line; do
            line=${line%$'\r'}
            if [[ -n $line ]]; then arguments+=("--$1=$line"); fi
          done <<< "$2"
        }
        add migrations "$INPUT_MIGRATIONS"
        add connector "$INPUT_CONNECTOR"
        add sink "$INPUT_SINK"
        add sink-connector "$INPUT_SINK_CONNECTOR"
        add fail-on "$INPUT_FAIL_ON"
        add disable "$INPUT_DISABLE"
        add debezium-version "$INPUT_DEBEZIUM_VERSION"
        add clickhouse-version "$INPUT_CLICKHOUSE_VERSION"

        cdclint "${arguments[@]}" --format=github && status=0 || status=$?
        if [[ $status -le 1 && -n $GITHUB_STEP_SUMMARY ]]; then
          cdclint "${arguments[@]}" --format=markdown >> "$GITHUB_STEP_SUMMARY"
        fi
