"""The connector's options, which Confluent Cloud names and defaults differently."""

from cdclint.model.config import Connector

KEY_FIELD = "kafkaKeyFieldName"
DATA_FIELD = "kafkaDataFieldName"
RELAXATION = "allowBigQueryRequiredFieldRelaxation"
STORAGE_API = "useStorageWriteApi"


class BigQueryOptions:
    def __init__(self, connector: Connector) -> None:
        cloud = connector.managed
        self.dataset_key = "datasets" if cloud else "defaultDataset"
        self.map_key = "topic2table.map" if cloud else "topic2TableMap"
        self.topics_key = "sanitize.topics" if cloud else "sanitizeTopics"
        self.fields_key = "sanitize.field.names" if cloud else "sanitizeFieldNames"
        self.evolve_key = "auto.update.schemas" if cloud else "allowNewBigQueryFields"
        self.upsert_key = "ingestion.mode" if cloud else "upsertEnabled"
        self.delete_switch = "ingestion.mode=UPSERT_DELETE" if cloud else "deleteEnabled=true"
        self.sanitises_topics = connector.flag(self.topics_key, default=cloud)
        has_dataset = self.dataset_key in connector.options
        self.is_version_1 = not has_dataset and "=" in connector.text("datasets")
        """The config is for WePay's version 1, which maps topics to datasets by regex."""
        if cloud:
            mode, off = connector.text(self.upsert_key).upper(), ("", "FALSE", "DISABLED")
            self.creates = connector.text("auto.create.tables").upper() not in off
            self.evolves = connector.text(self.evolve_key).upper() not in off
            self.storage_api = "storage" in connector.class_name.lower()
            self.upserts, self.deletes = mode.startswith("UPSERT"), mode == "UPSERT_DELETE"
            self.evolve_on = "ADD NEW FIELDS" if self.storage_api else "true"
        else:
            self.creates = connector.flag("autoCreateTables", default=True)
            self.evolves = connector.flag(self.evolve_key)
            self.storage_api = connector.flag(STORAGE_API)
            self.upserts, self.deletes = map(connector.flag, (self.upsert_key, "deleteEnabled"))
            self.evolve_on = f"true and {RELAXATION}=true"
