"""Records scenarios from real Debezium: python -m tests.support.debezium [SCENARIO ...]"""

import argparse
import os
from contextlib import ExitStack
from pathlib import Path

from tests.support.debezium import debezium
from tests.support.debezium.scenarios import RECORDINGS, as_text, is_mysql, play, recording
from tests.support.mysql import mysql_server
from tests.support.postgres import postgres_server


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.support.debezium")
    parser.add_argument("scenarios", nargs="*", type=Path, help="folders; by default, all of them")
    parser.add_argument("--release", help="such as 3.4.1.Final: writes observed-X.Y.json")
    parser.add_argument("--records", action="store_true", help="print each message as JSON")
    parser.add_argument("--log", default="off", metavar="LEVEL", help="such as warn")
    arguments = parser.parse_args()
    os.environ["CDCLINT_REQUIRE_SYSTEMS"] = "1"
    scenarios = arguments.scenarios or sorted(
        path for path in RECORDINGS.iterdir() if path.is_dir()
    )
    with ExitStack() as stack:
        stream = stack.enter_context(debezium(arguments.release, arguments.log))
        servers = {
            mysql: stack.enter_context(mysql_server() if mysql else postgres_server())
            for mysql in set(map(is_mysql, scenarios))
        }
        for scenario in scenarios:
            print("#", scenario.name, flush=True)
            run = play(scenario, stream, servers[is_mysql(scenario)])
            for each in run.messages if arguments.records else ():
                print(each.event, each.topic, each.key.json, each.value.json, sep="\t")
            suffix = "-" + run.debezium.rpartition(".")[0] if arguments.release else ""
            (scenario / f"observed{suffix}.json").write_text(as_text(recording(run)), "utf-8")


if __name__ == "__main__":
    main()
