"""The type that Liquibase gives each database for a changelog's type."""

import re

from cdclint.sources.orm.editor import SchemaEditor
from cdclint.sources.state.values import UNKNOWN

# For Postgres, MySQL, SQL Server and Oracle. Other types pass as they are written.
_TYPES = {
    "int integer int4": "integer|int{rest}|int|integer",
    "serial serial4": "serial|int AUTO_INCREMENT|int|integer",
    "bigint int8 integer8 long biginteger": "bigint|bigint{rest}|bigint|number(38,0)",
    "bigserial serial8": "bigserial|bigint AUTO_INCREMENT|bigint|number(38,0)",
    "smallint int2": "smallint|smallint{rest}|smallint|number(5)",
    "tinyint": "smallint|tinyint{size}{rest}|tinyint|number(3)",
    "mediumint": "integer|mediumint{rest}|int",
    "boolean bool": "boolean|tinyint|bit|number(1)",
    "bit": "bit{size}|bit{size}|bit|number(1)",
    "number numeric": "numeric{size}|||number{size}",
    "bigdecimal": "decimal{size}",
    "currency money": "decimal||money|number(15,2)",
    "double": "double precision|double{rest}|float(53)",
    "varchar varchar2 string": "varchar{size}|||varchar2{size}",
    "nvarchar nvarchar2": "varchar{size}||nvarchar{size}|nvarchar2{size}",
    "text": "text||varchar(max)|clob",
    "tinytext": "text|tinytext|varchar(max)|clob",
    "mediumtext": "text|mediumtext|varchar(max)|clob",
    "clob longtext longvarchar": "text|longtext|varchar(max)|clob",
    "nclob ntext longnvarchar": "text|longtext|nvarchar(max)|nclob",
    "blob": "oid|blob|varbinary(max)|blob",
    "tinyblob": "bytea|tinyblob|varbinary(max)|blob",
    "mediumblob": "bytea|mediumblob|varbinary(max)|blob",
    "longblob longvarbinary": "bytea|longblob|varbinary(max)|blob",
    "image": "bytea|longblob|image|blob",
    "varbinary": "bytea|varbinary{size}|varbinary{size}|raw{size}",
    "binary": "bytea|binary{size}|binary{size}|raw{size}",
    "datetime": "timestamp{size}{rest}|datetime{size}|datetime",
    "datetime2": "timestamp{size}|datetime{size}|datetime2{size}",
    "smalldatetime": "timestamp|datetime|smalldatetime",
    "timestamp": "timestamp{size}{rest}|timestamp{size}|datetime2{size}",
    "timestamptz timestamp_with_timezone": "timestamptz{size}|timestamp{size}|datetime2{size}"
    "|timestamp{size} with time zone",
    "time": "time{size}{rest}|time{size}|time{size}|date",
    "uuid uniqueidentifier": "uuid|char(36)|uniqueidentifier|raw(16)",
    "xml xmltype": "xml|longtext|xml|xmltype",
}
_BY_NAME = {name: forms for listed, forms in _TYPES.items() for name in listed.split()}
_JAVA_PACKAGE = re.compile(r"^java\.[\w.]*\.")
_PARTS = re.compile(r"(\w+)\s*(\([^()]*\))?([^\[]*)")


def column_type(editor: SchemaEditor, written: str) -> str:
    written = _JAVA_PACKAGE.sub("", written.strip().replace("java.util.Date", "datetime"))
    parts = _PARTS.fullmatch(written)
    if parts is None or parts[1].lower() not in _BY_NAME or UNKNOWN in written:
        return written or UNKNOWN
    size = re.sub(r"(?i)\s*(char|byte)\)", ")", parts[2] or "")
    rest = re.sub("(?i)timezone", "time zone", parts[3].strip())
    return editor.pick(_BY_NAME[parts[1].lower()]).format(size=size, rest=f" {rest}").strip()
