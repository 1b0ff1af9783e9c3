"""Writes one value to one column, in the JVM's process. Gives the text that lands, or None.

An attempt is a column type and a message in JSON with its schema, whose one field is `v`.
"""

import json

from jpype import JClass, JException

from tests.sinks.connectors.samples import ENUM
from tests.support.jvm import properties

_CONNECT = "org.apache.kafka.connect."
_SETTERS = {"int16": "Short", "int32": "Int", "int64": "Long", "bytes": "Bytes"}


def _record(topic, message):
    converter = JClass(_CONNECT + "json.JsonConverter")()
    converter.configure(properties({"schemas.enable": str("payload" in message)}), False)
    read = converter.toConnectData(topic, json.dumps(message).encode())
    return JClass(_CONNECT + "sink.SinkRecord")(
        topic, 0, None, None, read.schema(), read.value(), 0
    )


def _landed(url, attempts, write):
    found = []
    with JClass("java.sql.DriverManager").getConnection(url) as connection:
        sql = connection.createStatement()
        if "postgresql" in url:
            sql.execute(f"DROP TYPE IF EXISTS mood; {ENUM}")
        tables = {column: f"t{number}" for number, (column, _) in enumerate(attempts)}
        for column, table in tables.items():
            sql.execute(f"CREATE TABLE {table} (v {column})")
        for column, message in attempts:
            table = tables[column]
            try:
                write(connection, _record(table, message))
            except JException:
                found.append(None)
            else:
                rows = sql.executeQuery(f"SELECT concat(v) FROM {table}")
                found.append(rows.getString(1) if rows.next() else "")
                sql.execute(f"DELETE FROM {table}")
        sql.execute(f"DROP TABLE {', '.join(tables.values())}")
    return found


def by_confluent_setters(url, attempts):
    """Confluent's sink is not on Maven Central. This calls the driver as its source does."""

    def write(connection, record):
        schema, value = record.valueSchema().field("v").schema(), record.value().get("v")
        kind, logical = schema.type().getName(), (schema.name() or "").removeprefix(_CONNECT)
        is_postgres = "postgresql" in url
        with connection.createStatement() as sql:
            described = sql.executeQuery(f"SELECT v FROM {record.topic()}").getMetaData()
            column = described.getColumnTypeName(1)
        cast = f"::{column}" if is_postgres and column in ("json", "jsonb", "uuid") else ""
        insert = connection.prepareStatement(f"INSERT INTO {record.topic()} VALUES (?{cast})")
        if logical == "data.Decimal":
            insert.setBigDecimal(1, value)
        elif logical.startswith("data."):
            name = logical.removeprefix("data.")
            getattr(insert, f"set{name}")(1, JClass(f"java.sql.{name}")(value.getTime()))
        elif kind == "array" and is_postgres:
            insert.setObject(1, JClass("java.lang.Integer")[:](list(value)), 2003)
        elif kind in ("array", "map", "struct"):
            raise JClass(_CONNECT + "errors.ConnectException")("Unsupported source data type")
        else:
            setter = "Double" if kind.startswith("float") else _SETTERS.get(kind, kind.title())
            getattr(insert, f"set{setter}")(1, value)
        insert.executeUpdate()

    return _landed(url, attempts, write)


def by_debezium(url, attempts):
    task = JClass("io.debezium.connector.jdbc.JdbcSinkConnectorTask")()
    config = {"name": "types", "connection.url": url, "flush.max.retries": "0"}
    user = url.partition("user=")[2].partition("&")[0]
    task.start(properties(config | {"connection.username": user, "connection.password": ""}))
    # The task itself takes no record after one that fails.
    member = task.getClass().getDeclaredField("changeEventSink")
    member.setAccessible(True)
    one = JClass("java.util.List").of
    try:
        return _landed(url, attempts, lambda _, record: member.get(task).execute(one(record)))
    finally:
        task.stop()


def _iceberg_schema(column):
    names = {
        "array<int>": {
            "type": "list",
            "element-id": 2,
            "element": "int",
            "element-required": False,
        },
        "bigint": "long",
        "timestamp": "timestamptz",
        "timestamp_ntz": "timestamp",
    }
    field = {"id": 1, "name": "v", "required": False, "type": names.get(column, column)}
    schema = json.dumps({"type": "struct", "fields": [field]})
    return JClass("org.apache.iceberg.SchemaParser").fromJson(schema)


def by_iceberg(attempts):
    iceberg = "org.apache.iceberg."
    options = {"name": "types", "iceberg.tables": "t", "iceberg.catalog.type": "hadoop"}
    config = JClass(iceberg + "connect.IcebergSinkConfig")(properties(options))
    catalog = JClass(iceberg + "inmemory.InMemoryCatalog")()
    catalog.initialize("types", properties({}))
    catalog.createNamespace(JClass(iceberg + "catalog.Namespace").of("db"))
    converter = JClass(iceberg + "connect.data.RecordConverter").class_
    build = converter.getDeclaredConstructors()[0]
    convert = converter.getDeclaredMethod("convert", JClass("java.lang.Object"))
    build.setAccessible(True)
    convert.setAccessible(True)
    tables, found = {}, []
    for column, message in attempts:
        if column not in tables:
            name = JClass(iceberg + "catalog.TableIdentifier").of("db", f"t{len(tables)}")
            tables[column] = catalog.createTable(name, _iceberg_schema(column))
        try:
            row = convert.invoke(
                build.newInstance(tables[column], config), _record("t", message).value()
            )
        except JException:
            found.append(None)
        else:
            found.append(str(row.getField("v")))
    return found
