"""Reads migrations that are written for an ORM or in Liquibase's change types, and runs none."""

from importlib import import_module

from cdclint.sources.layouts.programs import Program
from cdclint.sources.orm.editor import SchemaEditor
from cdclint.sources.replay import Replay


def replay_program(replay: Replay, program: Program) -> None:
    module = import_module(f"{__name__}.{program.tool.lower()}")
    getattr(module, f"{program.tool}Reader")(SchemaEditor(replay), program).migrate()
