import os

os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
os.environ["DBT_SEND_ANONYMOUS_USAGE_STATS"] = "false"


def pytest_addoption(parser):
    parser.addoption(
        "--update-corpus", action="store_true", help="record each case's expected.txt again"
    )
    parser.addoption(
        "--every-shape", action="store_true", help="run generated sinks from both source databases"
    )
