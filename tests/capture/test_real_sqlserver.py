"""Compares the SQL Server model with Debezium's own classes. No server takes part."""

from itertools import product

import pytest

from cdclint.capture.sqlserver import SqlServer
from cdclint.model.capture import FaultKind
from cdclint.model.message import Event
from tests.capture.inline import SQL_SERVER, captured, row_of, stream_of
from tests.support.debezium import classes
from tests.support.java import bundled_debezium, java_process

PACKAGE = "io.debezium.connector.sqlserver"
CONFIG = f"{PACKAGE}.SqlServerConnectorConfig"
BASE = SQL_SERVER | {"database.hostname": "db"}
# Each type's JDBC code and scale, from the documentation of Microsoft's driver.
TYPES = {
    "bit": (-7, None), "tinyint": (-6, 0), "smallint": (5, 0), "int": (4, 0), "bigint": (-5, 0),
    "real": (7, None), "float(24)": (7, None), "float": (8, None), "decimal(9,2)": (3, 2),
    "numeric": (2, 0), "money": (3, 4), "smallmoney": (3, 4), "char(2)": (1, None),
    "varchar(9)": (12, None), "varchar(max)": (12, None), "text": (-1, None),
    "nchar(2)": (-15, None), "nvarchar(9)": (-9, None), "ntext": (-16, None), "xml": (-16, None),
    "uniqueidentifier": (1, None), "binary(2)": (-2, None), "varbinary(max)": (-3, None),
    "image": (-4, None), "rowversion": (-2, None), "sql_variant": (-156, None), "date": (91, None),
    "datetime": (93, 3), "smalldatetime": (93, 0), "datetime2": (93, 7), "time": (92, 7),
    "datetimeoffset": (-155, 7),
    **{f"time({n})": (92, n) for n in range(8)}, **{f"datetime2({n})": (93, n) for n in range(8)},
}  # fmt: skip
MODAL = ("decimal.handling.mode", "time.precision.mode", "binary.handling.mode")
DEFAULTS = [
    ("int", "((0))"), ("int", "(abs(-[x]))"), ("bit", "((0))"), ("decimal(9,2)", "((1.50))"),
    ("money", "(rand())"), ("varchar(9)", "('new')"), ("varchar(max)", "(newid())"),
    ("nvarchar(9)", "(N'new')"), ("uniqueidentifier", "(newid())"), ("binary(2)", "(0x0102)"),
    ("xml", "('<a/>')"),
]  # fmt: skip
CONFIGS = [
    {},
    {"database.names": None},
    {"database.names": None, "database.dbname": "Shop"},
    {"database.names": ""},
    {"database.names": "Shop,Till", "tasks.max": "2"},
    {"signal.data.collection": "Shop.dbo.signals,Till.dbo.signals"},
    {"table.include.list": "a", "table.exclude.list": "b"},
    {"column.include.list": "a", "column.exclude.list": "b"},
    {"schema.include.list": "a", "schema.exclude.list": "b"},
    {"database.include.list": "a", "database.exclude.list": "b"},
    {"snapshot.mode": "never"},
    *({name: value} for name, mode in SqlServer.modes.items() for value in (*mode.values, "x")),
    *({name: value} for name, values in SqlServer.choices.items() for value in (*values, "x")),
]
LISTS = [
    {},
    *({"table.include.list": each} for each in ("dbo.orders", "Shop.dbo.Orders", "Orders")),
    *({"schema.include.list": each} for each in ("dbo", "Shop")),
    *({"database.include.list": each} for each in ("shop", "dbo")),
    *({"column.exclude.list": each} for each in ("dbo.Orders.Note", "Shop.dbo.Orders.Note")),
    *({"message.key.columns": each} for each in ("dbo.Orders:Note", "Shop.dbo.Orders:Note")),
    {"topic.delimiter": "_"},
    *(
        {"topic.naming.strategy": f"io.debezium.schema.{each}TopicNamingStrategy"}
        for each in ("Default", "Schema", "SchemaUnicode")
    ),
]


@pytest.fixture(scope="module")
def java():
    with java_process(bundled_debezium()) as pool:
        yield lambda function, *arguments: pool.submit(function, *arguments).result()


def config_of(options):
    from jpype import JClass

    return JClass(CONFIG)(classes.configuration(BASE | options))


def converters_of(config):
    from jpype import JClass

    modes = config.getDecimalMode(), config.getTemporalPrecisionMode(), config.binaryHandlingMode()
    return JClass(f"{PACKAGE}.SqlServerValueConverters")(*modes)


def described(sql):
    code, scale = TYPES[sql]
    return classes.column("c", sql.partition("(")[0], code, 1 if sql == "bit" else 18, scale)


def is_refused(options):
    """By validation, or as the task reads its options."""
    from jpype import JClass, JException

    try:
        JClass(CONFIG)(classes.configuration(options)).getFieldNamer()
    except JException:
        return True
    return bool(classes.refused_options(CONFIG, options))


def real_types(options):
    converters = converters_of(config_of(options))
    return [classes.connect_type(converters, described(sql)) for sql in TYPES]


def real_defaults():
    from jpype import JClass

    config, none = config_of({}), JClass("java.util.HashSet")()
    connection = JClass(f"{PACKAGE}.SqlServerConnection")(config, converters_of(config), none, True)
    parser = JClass("io.debezium.relational.DefaultValueConverter")
    parse = (parser @ connection.getDefaultValueConverter()).parseDefaultValue
    return [bool(parse(described(sql), default).isPresent()) for sql, default in DEFAULTS]


def real_selection(options):
    from jpype import JClass

    config = config_of(options)
    name = JClass("io.debezium.relational.TableId")("Shop", "dbo", "Orders")
    table = JClass("io.debezium.relational.Table").editor().tableId(name)
    table = table.addColumns(*(classes.column(each, "int", 4) for each in ("Id", "Note")))
    table, mapper = table.setPrimaryKeyNames("Id").create(), config.getKeyMapper()
    key = mapper.getKeyKolumns(table) if mapper else table.primaryKeyColumns()
    return (
        bool(config.getTableFilters().dataCollectionFilter().isIncluded(name)),
        config.getTopicNamingStrategy(config.TOPIC_NAMING_STRATEGY, True).dataChangeTopic(name),
        bool(config.getColumnFilter().matches("Shop", "dbo", "Orders", "Note")),
        [each.name() for each in key],
        [each.name() for each in config.getSourceInfoStructMaker().schema().fields()],
    )


def test_every_type_under_every_mode(java):
    sql = f"CREATE TABLE orders ({', '.join(f'[{each}] {each}' for each in TYPES)})"
    modes = (SqlServer.modes[name].values.items() for name in MODAL)
    for values in product(*([v for v, span in each if span.covers((3, 6))] for each in modes)):
        options = dict(zip(MODAL, values, strict=True))
        row = row_of(captured(options, sql, "3.6", BASE), Event.INSERT)
        ours = {f.name: (f.schema.kind, f.schema.logical, f.schema.scale) for f in row.fields}
        for name, real in zip(TYPES, java(real_types, options), strict=True):
            assert ours.get(name) == real, (name, options)


def test_which_defaults_reach_the_schema(java):
    columns = (f"c{n} {sql} DEFAULT {default}" for n, (sql, default) in enumerate(DEFAULTS))
    row = row_of(captured({}, f"CREATE TABLE orders ({', '.join(columns)})", "3.6", BASE), "insert")
    assert [field.has_default for field in row.fields] == java(real_defaults)


def test_the_same_configs_are_refused(java):
    differing = []
    for options in CONFIGS:
        config = {key: value for key, value in (BASE | options).items() if value is not None}
        faults = captured(options, "CREATE TABLE orders (id int)", "3.6", BASE).faults
        refused = any(fault.kind is FaultKind.REFUSED for fault in faults)
        if refused != java(is_refused, config):
            differing.append(options)
    assert differing == []


@pytest.mark.parametrize("options", LISTS, ids=str)
def test_lists_topics_keys_and_source_fields(java, options):
    capture = captured(options, "CREATE TABLE Orders (Id int PRIMARY KEY, Note int)", "3.6", BASE)
    stream = stream_of(capture, "Orders")
    record = stream.records[Event.INSERT]
    assert java(real_selection, options) == (
        stream.excluded is None,
        stream.topic,
        record.value.schema.field("after").schema.field("Note") is not None,
        [field.name for field in record.key.schema.fields],
        [field.name for field in record.value.schema.field("source").schema.fields],
    )
