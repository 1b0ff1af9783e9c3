"""What the redo log gives Debezium of a table, and the supplemental logging that it needs."""

from cdclint.capture.options import SourceOptions
from cdclint.capture.source_connector import CHANGES, Selection, TableLog
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Catalog, Table
from cdclint.model.message import Step
from cdclint.model.unknown import Unknown

_LOBS = ("clob", "nclob", "blob", "xmltype")
_LONGEST_NAME = 30
_ADD = "ADD SUPPLEMENTAL LOG DATA"


def table_log(options: SourceOptions, table: Table) -> TableLog:
    lobs = frozenset(each.name for each in table.columns if each.type and each.type.name in _LOBS)
    virtual = "is virtual, so the redo log lacks it"
    valueless = {
        each.name: Step(each.location, "the column", virtual, "compute it in the warehouse")
        for each in table.columns
        if each.generated
    }
    if options.mode("lob.enabled") == "false":
        effect, fix = "is not true, so a change has no LOB values", "set lob.enabled=true"
        valueless |= dict.fromkeys(lobs, options.step("lob.enabled", effect, fix))
    lost = {}
    mines = options.connector.text("database.connection.adapter").lower() not in ("xstream", "olr")
    names = {table.name: table.location} | {each.name: each.location for each in table.columns}
    for name, where in names.items():
        if mines and len(name) > _LONGEST_NAME:
            effect = f"has more than {_LONGEST_NAME} characters, so LogMiner skips the table"
            step = Step(where, f"the name {name}", effect, "shorten it", proven=False)
            lost = dict.fromkeys(CHANGES, step)
    return TableLog(table, lost, valueless=valueless, toastable=lobs - valueless.keys())


def report_logging(options: SourceOptions, catalog: Catalog, selection: Selection) -> None:
    cdc, kind = catalog.cdc, FaultKind.SOURCE_NOT_READY
    unlogged = [each for each in selection.captured.values() if not each.logs_all_columns]
    if options.mode("snapshot.mode") == "initial_only" or cdc.whole_database:
        return
    if cdc.disabled_at is not None:
        message = "The database has no supplemental logging, so the connector cannot stream."
        options.report(kind, cdc.disabled_at, message, f"run ALTER DATABASE {_ADD}")
        return
    for table in unlogged:
        name, dropped_at = table.qualified_name, table.cdc_disabled_at
        if dropped_at or (cdc.enables_tables and not cdc.open and table.incomplete is None):
            unless = "" if dropped_at else ", unless a DBA has turned that on"
            message = (
                f"{name} has no supplemental logging of all columns{unless}.\nAn update carries"
                " only the columns that it changes, and nulls or zeros for the rest, with no error."
            )
            fix = f"add a migration: ALTER TABLE {name} {_ADD} (ALL) COLUMNS"
            where = dropped_at or table.location
            options.report(kind, where, message, fix, table=name, proven=bool(dropped_at))
        else:
            reason = (
                "Nothing that was read turns on supplemental logging for the captured tables, so a"
                " DBA is assumed to have. Whether an update carries all its columns is not checked."
            )
            fix = f"add ALTER TABLE ... {_ADD} (ALL) COLUMNS to the migrations"
            options.note(Unknown(options.connector.location, reason, fix))
