"""Snowflake's landing table, with a column for each field or one VARIANT for them all."""

from cdclint.generate.feeds import Feed
from cdclint.generate.rows import RowField
from cdclint.generate.views import LandingWriter
from cdclint.generate.writer import listed
from cdclint.model.contract import Path
from cdclint.sinks.snowflake.settings import METADATA, SnowflakeOptions
from cdclint.sql.dialects import SNOWFLAKE


class SnowflakeWriter(LandingWriter):
    dialect = SNOWFLAKE
    assumed = "connector.class=com.snowflake.kafka.connector.SnowflakeSinkConnector"
    suffix = "_CURRENT"

    def landing_table(self, feed: Feed) -> str:
        columns = [f"{METADATA} VARIANT"] + [
            f"{self._column(feed, each.name)} {feed.choice(each).read_as}" for each in feed.fields
        ]
        return f"CREATE TABLE {self.landing_name(feed)} (\n{listed(columns)}\n)"

    def value(self, feed: Feed, of: RowField, path: Path) -> str:
        column, *keys = path
        if not keys:
            return self._column(feed, column)
        # The keys of a VARIANT keep their case, with or without quotes.
        keys = [key if self.name(key.upper()) == key.upper() else self.name(key) for key in keys]
        read_as = feed.choice(of.field).read_as
        return f"{self._column(feed, column)}:{'.'.join(keys)}::{read_as}"

    def offset(self, feed: Feed) -> str:
        return f'{METADATA}:"offset"::NUMBER'

    def output_name(self, name: str) -> str:
        return self.name(name.upper())

    def _column(self, feed: Feed, field: str) -> str:
        settings = feed.sink and SnowflakeOptions(feed.sink.connector)
        keeps_case = settings and settings.validates and not settings.upper_cases_fields
        return self.name(field if keeps_case else field.upper())
