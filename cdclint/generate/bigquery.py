"""BigQuery's landing table, which needs a column for every field of the record."""

from cdclint.generate.feeds import Feed
from cdclint.generate.rows import RowField
from cdclint.generate.views import LandingWriter
from cdclint.generate.writer import listed
from cdclint.model.contract import Path
from cdclint.sinks.bigquery.settings import DATA_FIELD, KEY_FIELD
from cdclint.sql.dialects import BIGQUERY

_KAFKA_DATA = "STRUCT<topic STRING, `partition` INT64, `offset` INT64, insertTime TIMESTAMP>"


class BigQueryWriter(LandingWriter):
    dialect = BIGQUERY
    assumed = (
        "connector.class=com.wepay.kafka.connect.bigquery.BigQuerySinkConnector"
        " defaultDataset=cdc sanitizeTopics=true sanitizeFieldNames=true"
    )
    suffix = "_current"

    def landing_table(self, feed: Feed) -> str:
        types = {each.name: feed.choice(each).read_as for each in feed.fields}
        record = feed.streams[0].typical
        if name := _option(feed, DATA_FIELD):
            types[name] = _KAFKA_DATA
        if (name := _option(feed, KEY_FIELD)) and record and record.key:
            types[name] = feed.choice(record.key).read_as
        columns = listed([f"{self.name(name)} {sql}" for name, sql in types.items()])
        # The connector writes to the day's partition, unless it merges.
        partitions = "" if feed.mapping.upsert else "\nPARTITION BY _PARTITIONDATE"
        return f"CREATE TABLE {self.landing_name(feed)} (\n{columns}\n){partitions}"

    def value(self, feed: Feed, of: RowField, path: Path) -> str:
        return self.name(*path)

    def offset(self, feed: Feed) -> str:
        name = _option(feed, DATA_FIELD)
        return name and self.name(name, "offset")


def _option(feed: Feed, key: str) -> str:
    return feed.sink.connector.text(key) if feed.sink else ""
