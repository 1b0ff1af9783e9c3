"""BigQuery, through Google's client."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any, cast

from google.api_core.exceptions import ClientError
from google.cloud import bigquery

from cdclint.systems.session import Row, Session

_TYPES = {
    str: "STRING",
    bytes: "BYTES",
    bool: "BOOL",
    int: "INT64",
    float: "FLOAT64",
    Decimal: "BIGNUMERIC",
    date: "DATE",
    datetime: "TIMESTAMP",
}


class BigQuerySession(Session):
    """BigQuery has no read-only session, so only the account's roles rule out a write."""

    def _connect(self) -> None:
        address, options = self.address, self.address.options
        if not address.database:
            raise address.error("name a dataset: bigquery://PROJECT/DATASET")
        make: Any = bigquery.Client
        if key_file := options.get("credentials_path"):
            make = partial(bigquery.Client.from_service_account_json, key_file)
        self._connection = make(project=address.host, location=options.get("location"))

    def _rows(self, sql: str, parameters: Sequence[object]) -> Iterator[Row]:
        config = bigquery.QueryJobConfig(
            default_dataset=f"{self.address.host}.{self.address.database.split(',')[0]}",
            job_timeout_ms=int(self._timeout * 1000),
            query_parameters=[
                bigquery.ScalarQueryParameter(None, _TYPES[type(each)], cast(Any, each))
                for each in parameters
            ],
        )
        limit = self._timeout + self._connect_timeout
        found = self._connection.query_and_wait(
            sql % (("?",) * len(parameters)) if parameters else sql,
            job_config=config,
            api_timeout=limit,
            wait_timeout=limit,
            retry=bigquery.DEFAULT_RETRY.with_timeout(self._connect_timeout),
            job_retry=None,
        )
        return (row.values() for row in found)

    def _is_outage(self, error: Exception) -> bool:
        return not isinstance(error, ClientError) or error.code == 401


open_session = BigQuerySession
