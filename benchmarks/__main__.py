"""Prints what cdclint costs, as ratios measured in one run. Linux only."""

import argparse
import compileall
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from benchmarks import dagster_cost
from benchmarks.generate import generate
from benchmarks.processes import Command, Cost, measure

_FLOOR = "import sqlglot, pydantic\nclass Model(pydantic.BaseModel):\n    name: str"
_SHAPES = {
    "usual lint": (50, 2),
    "large lint": (500, 2),
    "usual, altered": (50, 16),
    "large, altered": (500, 16),
}
"""Tables, and how many of each one's columns `ALTER TABLE` adds."""
_TARGETS = (
    ("usual lint", "imports only", 1.8),
    ("usual, altered", "imports only", 1.8),
    ("large lint", "usual lint", 4),
    ("large, altered", "usual, altered", 4),
    ("schema", "squawk", 1),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--history", type=Path, help="Postgres migrations to time against squawk")
    options = parser.parse_args()
    # As pip does on installing, so that no run is charged for compiling an edited module.
    for package in ("cdclint", "cdclint_dagster"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        _print(measure(_commands(Path(scratch), options.history), options.rounds))
    if find_spec("dagster"):
        _print_dagster(dagster_cost.measure(options.rounds))


def _commands(scratch: Path, history: Path | None) -> dict[str, Command]:
    tools = Path(sys.executable).parent
    cdclint = str(tools / "cdclint")
    commands = {
        "--version": Command([cdclint, "--version"], scratch),
        "imports only": Command([sys.executable, "-c", _FLOOR], scratch),
    }
    for name, shape in _SHAPES.items():
        folder = scratch / name
        commands[name] = Command([cdclint, *generate(folder, *shape), "--fail-on=info"], folder)
    if history is not None:
        files = [str(path) for path in sorted(history.resolve().rglob("*.sql"))]
        commands["schema"] = Command([cdclint, "schema", "--migrations", "."], history)
        commands["squawk"] = Command([str(tools / "squawk"), *files], history, statuses=(0, 1))
    return commands


def _print(costs: dict[str, Cost]) -> None:
    print(f"{'':14}{'CPU s':>8}{'wall s':>8}{'peak MB':>9}")
    for name, cost in costs.items():
        print(f"{name:14}{cost.cpu_seconds:8.2f}{cost.wall_seconds:8.2f}{cost.peak_megabytes:9.0f}")
    print()
    for name, against, target in _TARGETS:
        if name in costs:
            cpu = costs[name].cpu_seconds / costs[against].cpu_seconds
            wall = costs[name].wall_seconds / costs[against].wall_seconds
            print(f"{name} / {against}: CPU {cpu:.2f}, wall {wall:.2f} (target: at most {target})")


def _print_dagster(cost: dagster_cost.DagsterCost) -> None:
    added = cost.gated_load_seconds - cost.bare_load_seconds
    print(f"\nloading {dagster_cost.ASSETS} Dagster assets: CPU {cost.bare_load_seconds:.2f} s")
    print(f"the contracts add: CPU {added:.2f} s (target: at most 1)")
    print(f"steps added: {cost.steps}; lints in a process: {cost.lints}")


if __name__ == "__main__":
    main()
