"""The connector's options, which Confluent Cloud names and defaults differently."""

from cdclint.model.config import Connector
from cdclint.model.record import record

KEY_FIELD = "kafkaKeyFieldName"
RELAXATION = "allowBigQueryRequiredFieldRelaxation"


@record
class OptionNames:
    dataset: str
    table_map: str
    sanitize_topics: str
    sanitize_fields: str
    create: str
    evolve: str


_SELF_HOSTED = OptionNames(
    "defaultDataset",
    "topic2TableMap",
    "sanitizeTopics",
    "sanitizeFieldNames",
    "autoCreateTables",
    "allowNewBigQueryFields",
)
_CLOUD = OptionNames(
    "datasets",
    "topic2table.map",
    "sanitize.topics",
    "sanitize.field.names",
    "auto.create.tables",
    "auto.update.schemas",
)


@record
class BigQueryOptions:
    keys: OptionNames
    creates: bool
    evolves: bool
    storage_api: bool
    upserts: bool
    deletes: bool
    evolve_switch: str
    delete_switch: str


def settings_of(connector: Connector) -> BigQueryOptions:
    if connector.managed:
        return _cloud(connector)
    keys = _SELF_HOSTED
    return BigQueryOptions(
        keys,
        creates=connector.flag(keys.create, default=True),
        evolves=connector.flag(keys.evolve),
        storage_api=connector.flag("useStorageWriteApi"),
        upserts=connector.flag("upsertEnabled"),
        deletes=connector.flag("deleteEnabled"),
        evolve_switch=f"{keys.evolve}=true and {RELAXATION}=true",
        delete_switch="deleteEnabled=true",
    )


def _cloud(connector: Connector) -> BigQueryOptions:
    def is_on(key: str) -> bool:
        return connector.text(key).upper() not in ("", "FALSE", "DISABLED")

    storage_api = "storage" in connector.class_name.lower()
    mode = connector.text("ingestion.mode").upper()
    return BigQueryOptions(
        _CLOUD,
        creates=is_on(_CLOUD.create),
        evolves=is_on(_CLOUD.evolve),
        storage_api=storage_api,
        upserts=mode.startswith("UPSERT"),
        deletes=mode == "UPSERT_DELETE",
        evolve_switch=f"{_CLOUD.evolve}={'ADD NEW FIELDS' if storage_api else 'true'}",
        delete_switch="ingestion.mode=UPSERT_DELETE",
    )
