"""A deployment has a bundle in place of the repository, and may be stricter on a branch."""

import shutil
import subprocess

import pytest

from cdclint.cli.main import main
from cdclint_dagster import CdcLintResource
from tests.dagster_integration.shop import check_of, execute, materialize

SKIPPED = "The diff rules were skipped"


@pytest.fixture
def deploy(shop, tmp_path, monkeypatch):
    """Bundles a branch that adds a column and leaves it out of the stream."""
    shop.mend(**{"database.password": "hunter2"})
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=0"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *command], cwd=shop.root, check=True)
    shop.write("migrations/3_coupons.sql", "ALTER TABLE orders ADD COLUMN coupon_id bigint;\n")

    def bundled(*arguments):
        with monkeypatch.context() as patch:
            patch.chdir(shop.root)
            assert main(["bundle", "--out", str(tmp_path / "deployed"), *arguments]) == 0
        for folder in ("migrations", "sink"):
            shutil.rmtree(shop.root / folder)
        cdc = CdcLintResource(project_dir=str(tmp_path / "deployed"), branch_fail_on="warning")
        return shop.gated(*shop.assets(), cdc=cdc)

    return bundled


@pytest.mark.parametrize(("branch", "built"), [("1", []), ("0", ["revenue"])])
def test_a_diff_warning_blocks_in_a_branch_deployment_only(
    shop, instance, deploy, monkeypatch, branch, built
):
    monkeypatch.setenv("DAGSTER_CLOUD_IS_BRANCH_DEPLOYMENT", branch)
    defs = deploy("--base", "HEAD")

    materialize(defs, instance, "revenue")

    assert shop.ran() == built
    assert execute(defs.resolve_job_def("cdclint_checks"), instance).success == bool(built)
    check = check_of(instance, "revenue")
    assert "schema-before-connector migrations/3_coupons.sql:1" in check.description
    assert SKIPPED not in check.description
    assert "hunter2" not in repr(check)


def test_with_no_base_asked_for_the_check_says_nothing_of_the_diff_rules(instance, deploy):
    assert materialize(deploy(), instance, "revenue").success
    assert SKIPPED not in check_of(instance, "revenue").description


def test_a_base_that_cannot_be_read_is_said_to_skip_the_diff_rules(shop, instance):
    cdc = shop.resource(base="nowhere", disable=["schema-before-connector"])

    materialize(shop.gated(*shop.assets(), cdc=cdc), instance, "ages")

    assert SKIPPED in check_of(instance, "ages").description
