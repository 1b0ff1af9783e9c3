"""Creates and reads the tables of an Iceberg warehouse in a folder. It needs the JVM's process."""

import itertools

import sqlglot
from jpype import JClass
from sqlglot import exp

_ICEBERG = "org.apache.iceberg."
_PRIMITIVES = {
    "tinyint": "int",
    "smallint": "int",
    "bigint": "long",
    "text": "string",
    "varchar": "string",
    "varbinary": "binary",
}


def _catalog(warehouse):
    configuration = JClass("org.apache.hadoop.conf.Configuration")()
    return JClass(_ICEBERG + "hadoop.HadoopCatalog")(configuration, warehouse)


def create_tables(warehouse, ddl):
    """Takes the columns of each CREATE TABLE, in Spark's syntax or Trino's, and no partitions."""
    dialect = "spark" if "using iceberg" in ddl.lower() else "trino"
    for statement in filter(None, sqlglot.parse(ddl, dialect)):
        table, numbers = statement.this.this, itertools.count(1)
        fields = [_field(column, numbers) for column in statement.this.expressions]
        name = JClass(_ICEBERG + "catalog.TableIdentifier").of(table.db, table.name)
        _catalog(warehouse).createTable(name, JClass(_ICEBERG + "Schema")(*fields))


def _field(column, numbers):
    fields = JClass(_ICEBERG + "types.Types$NestedField")
    is_required = any(isinstance(c.kind, exp.NotNullColumnConstraint) for c in column.constraints)
    build = fields.required if is_required else fields.optional
    return build(next(numbers), column.name, _type(column.kind, numbers))


def _type(declared, numbers):
    types, name = JClass(_ICEBERG + "types.Types"), declared.this.name.lower()
    if name == "struct":
        return types.StructType.of(*(_field(each, numbers) for each in declared.expressions))
    if name == "array":
        return types.ListType.ofOptional(next(numbers), _type(declared.expressions[0], numbers))
    if name == "decimal":
        return types.fromPrimitiveString(declared.sql().lower())
    return types.fromPrimitiveString(_PRIMITIVES.get(name, name).replace("ntz", ""))


def read_tables(warehouse):
    catalog, found = _catalog(warehouse), {}
    for namespace in catalog.listNamespaces():
        for name in catalog.listTables(namespace):
            with (
                JClass(_ICEBERG + "data.IcebergGenerics")
                .read(catalog.loadTable(name))
                .build() as rows
            ):
                found[name.name()] = [dict(_texts(row)) for row in rows]
    return found


def _texts(record, prefix=""):
    for field in record.struct().fields():
        name, value = prefix + field.name(), record.getField(field.name())
        if value is None:
            yield name, None
        elif field.type().isStructType():
            yield from _texts(value, f"{name}.")
        elif isinstance(value, JClass("java.nio.ByteBuffer")):
            yield name, "\\x" + bytes(value.array()).hex()
        else:
            yield name, str(value)
