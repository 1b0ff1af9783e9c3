"""Debezium's Oracle DDL parser, value converters and config validation, with no database."""

from jpype import JClass, JProxy

from tests.support.debezium.messages import _shape, _type_name
from tests.support.jvm import properties

_PACKAGE = "io.debezium.connector.oracle."


def _config(options):
    configuration = JClass("io.debezium.config.Configuration").from_(properties(options))
    return configuration, JClass(_PACKAGE + "OracleConnectorConfig")


def _connection(config):
    """It answers the only two queries that the converters make, for the character sets."""
    idle = dict.fromkeys(
        ("close", "setAutoCommit", "setQueryTimeout", "setFetchSize"), lambda *_: None
    )
    row = {"next": lambda: True, "getString": lambda _: "AL16UTF16", "getInt": lambda _: 873}
    rows = JProxy("java.sql.ResultSet", idle | row)
    queries = {"executeQuery": lambda _: rows, "execute": lambda _: False}
    statement = JProxy("java.sql.Statement", idle | queries | {"getConnection": lambda: session})
    methods = {"isClosed": lambda: False, "getAutoCommit": lambda: True}
    session = JProxy("java.sql.Connection", idle | methods | {"createStatement": lambda: statement})
    interface = "io.debezium.jdbc.JdbcConnection$ConnectionFactory"
    factory = JProxy(interface, {"connect": lambda _: session})
    return JClass(_PACKAGE + "OracleConnection")(config.getJdbcConfig(), factory, True)


def tables(statements, options):
    """By table: its primary key, and each column's Connect type, nullability and default."""
    configuration, config_class = _config(options)
    config = config_class(configuration)
    connection = _connection(config)
    converters = JClass(_PACKAGE + "OracleValueConverters")(config, connection)
    defaults = JClass(_PACKAGE + "OracleDefaultValueConverter")(converters, connection)
    parser = JClass(_PACKAGE + "antlr.OracleDdlParser")(converters)
    parsed, found = JClass("io.debezium.relational.Tables")(), {}
    parser.setCurrentDatabase("ORCL")
    parser.setCurrentSchema("SHOP")
    for statement in statements:
        parser.parse(statement, parsed)
    for table in map(parsed.forTable, parsed.tableIds()):
        columns = {}
        for column in table.columns():
            if builder := converters.schemaBuilder(column):
                default = column.defaultValueExpression().orElse(None)
                kept = default and defaults.parseDefaultValue(column, default).isPresent()
                schema = builder.build()
                scale = dict(schema.parameters() or {}).get("scale")
                columns[column.name()] = _type_name(schema), scale, column.isOptional(), bool(kept)
        found[table.id().table()] = list(map(str, table.primaryKeyColumnNames())), columns
    return found


def source_block(options):
    configuration, config_class = _config(options)
    return _shape(config_class(configuration).getSourceInfoStructMaker().schema())


def is_valid(options):
    configuration, config_class = _config(options)
    ignore = JProxy("java.util.function.Consumer", {"accept": lambda _: None})
    return bool(configuration.validateAndRecord(config_class.ALL_FIELDS, ignore))
