"""What a table's capture instances give Debezium, and how to make a new one."""

from itertools import count

from cdclint.capture.options import SourceOptions
from cdclint.capture.source_connector import CHANGES, Selection, TableLog
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import CaptureInstance, Catalog, Column, Table
from cdclint.model.message import Step
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.sql.quoting import literal

_OLD_LOBS = ("text", "ntext", "image")


def report_readiness(options: SourceOptions, catalog: Catalog, selection: Selection) -> None:
    cdc, name = catalog.cdc, options.connector.name
    if options.mode("snapshot.mode") == "initial_only":
        return
    if cdc.disabled_at is not None:
        message = (
            f"CDC is turned off for the database, so {name} has no change tables to read.\nIt does"
            " not start, and changes made in the meantime need a new snapshot."
        )
        fix = "run EXEC sys.sp_cdc_enable_db, and then sys.sp_cdc_enable_table for each table"
        options.report(FaultKind.SOURCE_NOT_READY, cdc.disabled_at, message, fix)
    elif catalog.presumed is None and any(
        not (t.capture_instances or _lacks_instance(catalog, t))
        for t in selection.captured.values()
    ):
        reason = (
            "Nothing that was read enables CDC on the captured tables by name, so a DBA is assumed"
            " to have. Whether each has a capture instance with all its columns is not checked."
        )
        fix = "call sys.sp_cdc_enable_table in a migration, or run `cdclint live` with --source-url"
        options.note(Unknown(options.connector.location, reason, fix))


def _lacks_instance(catalog: Catalog, table: Table) -> bool:
    forgotten = catalog.cdc.enables_tables and not catalog.cdc.open
    return not table.capture_instances and (forgotten or table.cdc_disabled_at is not None)


def omission(table: Table, column: Column) -> Step | None:
    """Debezium follows the newest instance, and leaves what that lacks out of the snapshot too."""
    instance = table.capture_instances[-1] if table.capture_instances else None
    if instance is None or instance.captures(column.name):
        return None
    listed = column.name not in instance.later
    effect = "has it in no @captured_column_list" if listed else "was made before the table had it"
    return replace(_outdated(table, instance, column, effect), chosen=listed)


def change_table(options: SourceOptions, catalog: Catalog, table: Table) -> TableLog:
    if _lacks_instance(catalog, table) and catalog.cdc.disabled_at is None:
        where, effect = table.location, "is not among those that the migrations enable CDC on"
        if table.cdc_disabled_at:
            where, effect = table.cdc_disabled_at, "has no capture instance"
        fix = f"enable CDC on it, and then take a new snapshot of it:\n  {_enable(table, '')};"
        proven, routine = bool(table.cdc_disabled_at), options.get("table.include.list") is None
        step = Step(where, "the table", effect, fix, proven=proven, routine=routine)
        return TableLog(table, dict.fromkeys(CHANGES, step))
    nulled, old_lobs = {}, {}
    for column in table.columns:
        name, where, type_ = column.name, column.location, column.type
        if column.generated:
            effect = "is computed, and a change table holds NULL for that"
            fix = "compute it in the warehouse instead"
            nulled[name] = Step(where, "the column", effect, fix, routine=True)
        elif table.capture_instances and name in (instance := table.capture_instances[-1]).dropped:
            effect = "holds NULL for it, since an earlier column of that name was dropped"
            nulled[name] = _outdated(table, instance, column, effect)
        elif type_ and (type_.name in _OLD_LOBS or type_.sql.endswith("(max)")):
            when = "ever" if type_.name in _OLD_LOBS else "unless the update changes it"
            effect = f"is {type_.sql}, of which a change table keeps no old value {when}"
            old_lobs[name] = Step(where, name, effect, "read the new value, or the row's last one")
    return TableLog(table, nulled=nulled, old_lobs=old_lobs)


def _outdated(table: Table, instance: CaptureInstance, column: Column, effect: str) -> Step:
    """The old instance goes last, or the changes that the connector has yet to read go with it."""
    taken = {each.name.lower() for each in table.capture_instances}
    names = (f"{table.schema}_{table.name}_v{number}" for number in count(2))
    new = _text(next(name for name in names if name.lower() not in taken))
    enable = f"{_enable(table, instance.role)}, @capture_instance = {new}"
    if instance.unlisted:
        kept = (each for each in table.columns if each is column or instance.captures(each.name))
        listed = ", ".join(f"[{each.name.replace(']', ']]')}]" for each in kept)
        enable += f", @captured_column_list = {_text(listed)}"
    steps = [
        *(
            f"{_disable(table, each)}; (a table takes two at most)"
            for each in table.capture_instances[:-1]
        ),
        f"{enable};",
        f"wait until the connector has read all of {instance.name} and moved on to the new one",
        f"{_disable(table, instance)};",
        f"take an incremental snapshot of {table.qualified_name}, to fill the older rows",
    ]
    numbered = (f"\n  {number}. {step}" for number, step in enumerate(steps, 1))
    fix = f"make a new capture instance, in this order:{''.join(numbered)}"
    return Step(instance.location, f"the capture instance {instance.name}", effect, fix)


def _enable(table: Table, role: str) -> str:
    gate = _text(role) if role else "NULL"
    return f"EXEC sys.sp_cdc_enable_table {_source(table)}, @role_name = {gate}"


def _disable(table: Table, instance: CaptureInstance) -> str:
    name = _text(instance.name)
    return f"EXEC sys.sp_cdc_disable_table {_source(table)}, @capture_instance = {name}"


def _source(table: Table) -> str:
    return f"@source_schema = {_text(table.schema)}, @source_name = {_text(table.name)}"


def _text(value: str) -> str:
    return f"N{literal(value)}"
