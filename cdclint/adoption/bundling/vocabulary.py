"""The words that are syntax, and the options whose values cdclint reads.

The keywords only save time: a bundle finds any other word that it needs by trying without it.
"""

import keyword

from sqlglot.expressions import DataType
from sqlglot.tokens import Tokenizer

_SQL = """
    action add after aggregate algorithm alias always append atomic attach authorization before
    bit body btree capture captured cascade cast catch cdc change charset check clone cluster
    clustered codec collation column columns concurrently constraint continue copy current
    cursor data dbo declare deferrable deferred definer delimiter detach dictionary disable
    distributed do domain duplicate each elseif elsif enable enforced engine ephemeral event
    exception exchange exclude excluding exec exit expression extension external fn foreach
    found fulltext generated gin gist global go handler hash identified identity if ignore
    immediate immutable include including inherit inherits initially innodb instance invisible
    language level local log logged loop matched materialized max modify named national new no
    nocheck nonclustered none notice nulls of old only options others over owner package
    partitions path perform persisted pipe plpgsql policy populate precision print proc
    projection public publication publish qualify query raise refresh rename replace replica
    reset restart restrict return role rule schemas search security serial session setting
    signed sp spatial stable start statement stdin storage stored stream strict subscription
    supplemental sys system tables tablespace task tblproperties transaction transient try ttl
    type unlogged unsigned user valid validate value varying virtual volatile while without zone
"""
_ORMS = """
    abstract active alembic algorithm apps arg args assured atomic auth auto bases batch big
    bind blank blueprint branch change class column columns condition connection contenttypes db
    ddl def deletes dependencies dependency depends dialects dict digits dir direction disable
    django down downgrade editor elif existing exists extends facades field fields force foreign
    function get getattr head id if illuminate impl import increments initial isinstance kwargs
    labels lambda len length list long managed medium meta migration migrations model models
    morphs mysql name none nonlocal nullable on op operations options pass php places postgresql
    primary private protected proxy python range raw record references related remove replaces
    reverse reversible revision run sa safety scale self server settings sites small soft sql
    sqlalchemy sqltext state static str support swappable swapper text this through timestamps
    tiny to together transaction tuple unique unless unsigned up upgrade use variant void
"""
_FILE_FORMATS = """
    adapter api apiversion arguments atlas author bindings cdclint changelog changes changeset
    code compiled concat config configs connectors constraints containers context contexts dbms
    definition destination durable entries env environment exchanges file files formatted hook
    idx image indent items join kind labels liquibase locals metadata mount mounts nindent nodes
    nonsensitive objects original package parameters pattern pipelines placeholders plugin
    policies post processors queues quote rabbit relation relative release required resource
    routing sensitive services settings source sources spec tag target template values var
    variable version vhost vhosts volume volumes xml xmlns yaml
"""
_SQLGLOT = " ".join([*Tokenizer.KEYWORDS, *(each.name for each in DataType.Type)]).lower()
KEYWORDS = frozenset((*f"{_SQL} {_ORMS} {_FILE_FORMATS} {_SQLGLOT}".split(), *keyword.kwlist))
KEYWORD_VALUES = frozenset(
    ("true", "false", "null", "kafkaconnect", "kafkaconnector", "debeziumserver", "configmap")
)
"""The few that stand where a password could."""

_OPTION_ENDS = """
    action adapter additional.missing autoset.values behavior blacklist bytes checker class
    clickhousesettings clusteringpartitionfieldnames collection column columns compatible
    condition connection.user connector.id converter create database database.history
    database.user dataset datasets datetimeformats dbname dbtopicsplitchar debezium.sink
    decimalhandlingmode defaultdataset delimiter deliverymode destination destination.route
    digits dsn enabled.channels event.id event.key event.payload event.timestamp evolution
    evolve exchange exclude excludes expression field fields filename format from.key
    gcsbucketname granularity group.id hash.v2 header headers history.internal hostname
    identifiers include includes kafka.metadata kafkadatafieldname kafkakeyfieldname keys lag
    language list maker map mapping max mergeintervalms mergerecordsthreshold method mode ms
    name names negate normalization null.values offset.reset on.missing operations pattern
    payload.id placeholder placeholder.value placement plugin policy port precision predicate
    predicates prefix processors project publicationname query regex renames replacement
    replica.identity routingkey routingkey.source schema schematization server.id servers
    signal.file size slotname snapshotmode spec static.value storage strategy stream
    syntax.version table tables template threads timepartitioningtype
    timestamppartitionfieldname timezone tolerance tombstones topic topic.transaction
    topic2tablemap topics topicstotables transaction.id transforms type types unknown.datatypes
    uri url validation variablescaledecimalhandlingmode virtual.host virtualhost whitelist zone
    broken.messages
"""
_KNOWN_ENDS = frozenset(_OPTION_ENDS.split())


def is_known_option(key: str) -> bool:
    """By its end, which it shares with others of its kind. A switch is kept without this."""
    parts = key.lower().replace("_", ".").split(".")
    is_family = "column" in parts or "-" in parts[-1] or key.startswith("input_format_")
    return is_family or not _KNOWN_ENDS.isdisjoint((parts[-1], ".".join(parts[-2:])))
