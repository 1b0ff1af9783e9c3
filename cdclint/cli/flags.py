"""The commands and the flags that each takes."""

from cdclint.model.record import record


@record
class Flag:
    name: str
    value: str
    """What to call its value; empty for a switch."""
    help: str
    repeats: bool = False


@record
class Command:
    """Run by `run(arguments)` in the module of its name."""

    name: str
    help: str
    flags: tuple[Flag, ...] = ()
    formats: tuple[str, ...] = ()
    subject: Flag | None = None


_SOURCE = (
    Flag("migrations", "[DIALECT:]PATH", "a folder or file of SQL; - reads standard input"),
    Flag("connector", "FILE", "a Debezium connector's config", repeats=True),
    Flag("config", "PATH", "the settings file or bundle (default: the nearest)"),
    Flag("pipeline", "NAME", "only this [[pipeline]] of the settings"),
    Flag("default-schema", "NAME", "the schema or database of unqualified tables"),
    Flag("debezium-version", "VERSION", "such as 3.6"),
    Flag("worker", "FILE", "the Connect worker's properties, or Debezium Server's container"),
    Flag("var", "NAME=VALUE", "fills ${NAME}; the environment is not read", repeats=True),
    Flag("env-file", "FILE", "variables as NAME=VALUE lines, tfvars or Helm values", repeats=True),
)
_SINK = (
    Flag("sink", "[DIALECT:]PATH", "a folder or file of warehouse DDL", repeats=True),
    Flag("sink-connector", "FILE", "a sink connector's config", repeats=True),
    Flag("clickhouse-version", "VERSION", "such as 26.11"),
    Flag("dbt", "MANIFEST", "a dbt manifest.json, whose models count as reads"),
)
_INPUTS = (*_SOURCE[:2], *_SINK[:2], *_SOURCE[2:], *_SINK[2:])
_POLICY = (
    Flag("base", "REF", "the git commit to compare with, for the diff rules"),
    Flag("fail-on", "LEVEL", "error (default), warning or info"),
    Flag("disable", "RULE[,RULE]", "rules whose findings are not shown", repeats=True),
    Flag("baseline", "FILE", "hide the findings that this baseline accepts"),
)
ADDRESSES = (
    Flag("source-url", "URL", "the source database: postgresql://, mysql://, mariadb://, mssql://"),
    Flag("connect-url", "URL", "the root of Kafka Connect's REST API"),
    Flag(
        "warehouse-url",
        "URL",
        "clickhouse(s)://, chdb://, snowflake://, bigquery://, or as a source",
    ),
    Flag("kafka-url", "HOST:PORT", "the brokers, for consumer lag"),
)
_DESCRIBED = (*_INPUTS, *ADDRESSES)
_HEALTH = (
    Flag("kafka-properties", "FILE", "a Kafka client's security settings"),
    Flag("max-slot-lag", "SIZE", "the WAL that a slot may hold (default: 1GB)"),
    Flag("max-outage", "TIME", "the downtime that the binlog must outlast (default: 3d)"),
    Flag("max-lag", "RECORDS", "how far a sink may be behind (default: 100000)"),
)
_ROWS = (
    Flag("where", "CONDITION", "only the rows that pass this SQL, in the source's names"),
    Flag("keys-only", "", "compare no column but the key"),
    Flag("show-values", "", "print both values for each sample key"),
    Flag("settle", "TIME", "how long a row that differs may take to arrive (default: 10s)"),
)
_GENERATING = (
    Flag("for", "WAREHOUSE", "clickhouse, snowflake, bigquery or postgres"),
    Flag("from-scratch", "", "print all of the DDL, whatever the sink has already"),
)
_WRITE_BASELINE = Flag("write-baseline", "FILE", "accept today's findings")
_MENDING = (
    _WRITE_BASELINE,
    Flag("fix", "", "make the safe edits to connector lists, then check again"),
    Flag("diff", "", "show those edits and change nothing"),
)

CHECK = Command(
    "check",
    "check that source, connector and sink agree (the default)",
    (*_INPUTS, *_POLICY, *_MENDING),
    ("text", "json", "sarif", "github", "markdown"),
)
COMMANDS = {
    command.name: command
    for command in (
        CHECK,
        Command(
            "live",
            "check the running systems, and how they differ from the files",
            (*ADDRESSES, *_INPUTS, *_POLICY[1:], _WRITE_BASELINE, *_HEALTH),
            CHECK.formats,
        ),
        Command(
            "reconcile",
            "compare the source's rows with the warehouse's",
            (*ADDRESSES, *_ROWS, *_INPUTS, *_POLICY[1:], _WRITE_BASELINE),
            CHECK.formats,
            Flag("table", "[TABLE ...]", "source or sink tables (default: all)", repeats=True),
        ),
        Command(
            "generate",
            "print the DDL that keeps each captured table's current state",
            (*_GENERATING, *_DESCRIBED),
            subject=Flag("table", "[TABLE ...]", "source tables (default: all)", repeats=True),
        ),
        Command("init", "find this repository's inputs and write cdclint.toml", ADDRESSES),
        Command("schema", "print the source's tables", _DESCRIBED, ("text", "json")),
        Command(
            "topics", "print the message that each topic carries", _DESCRIBED, ("text", "json")
        ),
        Command(
            "trace",
            "follow one column between its migration and the warehouse",
            _DESCRIBED,
            subject=Flag("column", "COLUMN", "a source or sink column: public.orders.total"),
        ),
        Command(
            "explain",
            "describe a rule, or list them all",
            subject=Flag("rule", "RULE", "such as sink-column-not-captured"),
        ),
        Command(
            "bundle",
            "pack the inputs, without secrets, for a place that has no repository",
            (Flag("out", "DIR", "the folder to write"), *_INPUTS, *_POLICY),
        ),
    )
}
