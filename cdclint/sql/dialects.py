"""The SQL dialects that cdclint reads."""

import re
from functools import cache

from cdclint.model.record import replace
from cdclint.sql.dialect import Dialect, NameCase

POSTGRES_NAME_BYTES = 63


def _doubled(quote: str) -> str:
    return f"{quote}[^{quote}]*+(?>{quote}{quote}[^{quote}]*+)*+{quote}"


def _escaped(quote: str) -> str:
    plain = rf"[^{quote}\\]*+"
    return rf"{quote}{plain}(?>(?:\\.|{quote}{quote}){plain})*+{quote}"


def _tripled(quote: str) -> str:
    return rf"{quote * 3}.*?(?<!\\){quote * 3}"


def _snowflake_type(sql: str) -> str:
    return re.sub(r"^TIMESTAMP([NL]?TZ)\b", r"TIMESTAMP_\1", re.sub(r"^DECIMAL\b", "NUMBER", sql))


_AFTER_E = r"(?<=[eE])(?<![\w$][eE])"
_NOT_AFTER_E = r"(?:(?<![eE])|(?<=[\w$][eE]))"
_TAGGED = r"(?<![\w$])\$(?:[^\W\d]\w*+)?\$"
# MySQL runs what lies in /*!50100 ... */. Version 999999 is MariaDB's note to its own client.
_VERSIONED = r"!(?!999999)"

POSTGRES = Dialect(
    "postgres",
    strings=(_NOT_AFTER_E + _doubled("'"), _AFTER_E + _escaped("'")),
    quoted_names=(_doubled('"'),),
    nested_comments=True,
    dollar_quote=_TAGGED,
    backslash_escapes=False,
    client_command=r"\\[^\n]*",
    send_command=r"\\g",
    inline_data=r"\\?COPY\b.*\bFROM\s++STDIN\b",
    routine=r"CREATE\s+(?:OR\s+REPLACE\s+)?(?:FUNCTION|PROCEDURE)\b[^$]*\bBEGIN\s+ATOMIC\b",
    string_prefixes="eE",
    liquibase_names=frozenset({"postgresql"}),
    name_case=NameCase.LOWER_UNLESS_QUOTED,
    max_name_bytes=POSTGRES_NAME_BYTES,
)
MYSQL = Dialect(
    "mysql",
    strings=(_escaped("'"), _escaped('"')),
    quoted_names=(_doubled("`"),),
    # The server wants a space after the dashes, but runners strip such lines themselves.
    line_comment=r"#|--(?![\d(])|(?<![^\n])--",
    block_comment=rf"/\*(?!{_VERSIONED})",
    filler=rf"/\*{_VERSIONED}\d*|\*/(?!\*)",
    client_command=r"(?:\\|source[ \t])[^\n]*",
    routine=r"BEGIN\s+NOT\s+ATOMIC\b|CREATE\b(?>\s|\*/|/\*!\d*|OR\s+REPLACE\b"
    r"|DEFINER\s*=\s*[^\s@]+(?:\s*@\s*\S+)?)*+(?:PROCEDURE|FUNCTION|TRIGGER|EVENT)\b",
    delimiter_command=True,
    liquibase_names=frozenset({"mysql", "mariadb"}),
    ansi_quotes=True,
    schemas_are_databases=True,
    sql_psm=True,
    conjunctions=("AND", "&&"),
    concat_propagates_null=True,
    names_outputs_by_text=True,
)
SQL_SERVER = Dialect(
    "sqlserver",
    strings=(_doubled("'"),),
    quoted_names=(r"\[[^\]]*+(?>\]\][^\]]*+)*+\]", _doubled('"')),
    string_prefixes="nN",
    name_letters="@#",
    backslash_escapes=False,
    nested_comments=True,
    batch_separator=r"GO(?:[ \t]+\d+)?[ \t;]*(?:--.*|/\*.*\*/)?",
    whole_batches=True,
    liquibase_names=frozenset({"mssql"}),
    default_schema="dbo",
    plus_concatenates=True,
)
_Q_QUOTES = ("[]", "{}", "()", "<>", *(each * 2 for each in '!#|~^%@*/+=$"'))
ORACLE = Dialect(
    "oracle",
    strings=(
        *(f"(?<=[qQ])'{re.escape(a)}.*?(?:{re.escape(b)}'|\\Z)" for a, b in map(list, _Q_QUOTES)),
        _doubled("'"),
    ),
    quoted_names=(_doubled('"'),),
    string_prefixes="nNqQ",
    name_letters="#",
    backslash_escapes=False,
    client_command=r"(?:@|/(?!\*)|(?:REM(?:ARK)?|PRO(?:MPT)?|SET|SPOOL|WHENEVER|(?:DIS)?CONN(?:ECT)?"
    r"|(?:UN)?DEF(?:INE)?|ACCEPT|COL(?:UMN)?|SHOW?|EXEC(?:UTE)?|EXIT|QUIT|PAUSE|VAR(?:IABLE)?|START"
    r"|HOST)\b)[^\n]*",
    batch_separator="/",
    plsql=True,
    liquibase_names=frozenset({"oracle"}),
    name_case=NameCase.UPPER_UNLESS_QUOTED,
)
CLICKHOUSE = Dialect(
    "clickhouse",
    strings=(_escaped("'"),),
    quoted_names=(_escaped('"'), _escaped("`")),
    escapes_in_names=True,
    line_comment=r"--|//|#[ !]",
    nested_comments=True,
    dollar_quote=_TAGGED,
    name_case=NameCase.SENSITIVE,
    positional_credentials=True,
    views_fill_tables=True,
    nullable_by_default=False,
    respell_type=lambda sql: sql if "'" in sql else re.sub(r"\bDATE\b", "Date", sql),
    typed_functions=True,
    dotted_output_names=True,
    aliases_hide_columns=True,
    whole_row_references=False,
    star_includes_computed=False,
)
BIGQUERY = Dialect(
    "bigquery",
    strings=(_tripled("'"), _tripled('"'), _escaped("'"), _escaped('"')),
    quoted_names=(_escaped("`"),),
    line_comment=r"--|#",
    triple_quotes=True,
    dashed_table_names=True,
    try_cast="safe_cast",
    unnest_exposes_members=True,
)
SNOWFLAKE = Dialect(
    "snowflake",
    strings=(_escaped("'"),),
    quoted_names=(_doubled('"'),),
    line_comment=r"--|//",
    dollar_quote=r"\$\$",
    client_command=r"![^\n]*",
    name_case=NameCase.UPPER_UNLESS_QUOTED,
    default_schema="PUBLIC",
    create_enters_namespace=True,
    rename_moves_table=True,
    declare_section=True,
    respell_type=_snowflake_type,
)
SPARK = Dialect(
    "spark",
    strings=(_escaped("'"), _escaped('"')),
    quoted_names=(_doubled("`"),),
    nested_comments=True,
    table_branches=True,
)
TRINO = Dialect(
    "trino",
    strings=(_doubled("'"),),
    quoted_names=(_doubled('"'),),
    backslash_escapes=False,
    name_case=NameCase.ALWAYS_LOWER,
)
ICEBERG = Dialect(
    "iceberg",
    engines=(
        (SPARK, r"`|\busing\s+iceberg\b|\btblproperties\b|\bstruct\s*<|\bstring\b"),
        (TRINO, r'"|\bwith\s*\(|\brow\s*\(|\bvarchar\b(?!\s*\()|\btime\s+zone\b'),
    ),
)
DUCKDB = replace(TRINO, name="duckdb", name_case=NameCase.INSENSITIVE, dollar_quote=_TAGGED)
REDSHIFT = Dialect("redshift", name_case=NameCase.LOWER_UNLESS_QUOTED)

_SOURCES = (POSTGRES, MYSQL, SQL_SERVER, ORACLE)
_WAREHOUSES = (CLICKHOUSE, BIGQUERY, SNOWFLAKE, SPARK, TRINO, ICEBERG, DUCKDB, REDSHIFT)
DIALECTS = {each.name: each for each in (*_SOURCES, *_WAREHOUSES)}


@cache
def dialect_named(name: str) -> Dialect:
    """A dialect that only sqlglot reads, for a dbt adapter, has the defaults."""
    return DIALECTS.get(name) or Dialect(name)
