"""The options that Debezium's JDBC sink and Confluent's both have, under each one's names."""

from collections.abc import Iterator

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.record import record
from cdclint.sinks import options

INSERT_MODE = "insert.mode"
DELETE = "delete.enabled"


@record
class JdbcOptionNames:
    maker: str
    key_mode: str
    key_fields: str
    include_list: str
    evolve: str
    evolve_on: str
    """The value of `evolve` that adds columns."""
    quote: str
    quote_on: str
    quote_off: str


DEBEZIUM = JdbcOptionNames(
    maker="Debezium",
    key_mode="primary.key.mode",
    key_fields="primary.key.fields",
    include_list="field.include.list",
    evolve="schema.evolution",
    evolve_on="basic",
    quote="quote.identifiers",
    quote_on="true",
    quote_off="false",
)
CONFLUENT = JdbcOptionNames(
    maker="Confluent",
    key_mode="pk.mode",
    key_fields="pk.fields",
    include_list="fields.whitelist",
    evolve="auto.evolve",
    evolve_on="true",
    quote="quote.sql.identifiers",
    quote_on="always",
    quote_off="never",
)


def foreign_options(connector: Connector, own: JdbcOptionNames) -> Iterator[ConfigFault]:
    """The other maker's options, where they ask for something that no option of its own does."""
    other = CONFLUENT if own is DEBEZIUM else DEBEZIUM
    settings = {
        other.key_mode: (own.key_mode, connector.text(other.key_mode)),
        other.include_list: (own.include_list, connector.text(other.include_list)),
    }
    if connector.text(other.evolve).lower() == other.evolve_on:
        settings[other.evolve] = (own.evolve, own.evolve_on)
    for foreign, (key, value) in settings.items():
        if value.lower() not in ("", "none") and key not in connector.options:
            message = (
                f"{foreign} is an option of {other.maker}'s JDBC sink. {connector.name} is"
                f" {own.maker}'s, which ignores it with no error."
            )
            yield options.ignored(connector, foreign, message, f"set {key}={value}")
