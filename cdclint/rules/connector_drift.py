"""A connector's config on the worker is not the one in its file.

## Symptom

The topics carry something other than the files predict, and the next deployment silently undoes
the difference. Only `cdclint live` raises this.

## Cause

The config was edited through Kafka Connect's REST API, or the file has not been deployed.

## Example

The file lists `public.orders,public.customers`, and the worker has:

    "table.include.list": "public.orders"

## Fix

Deploy the file, or copy the worker's value into it. Hosts, logins and tuning are not compared.

## Repair

The other rules judge the running config. A table or column that was left out needs a snapshot.
"""

from collections.abc import Iterator

from cdclint.model.analysis import Analysis
from cdclint.model.drift import DriftSide
from cdclint.model.finding import Finding, Severity
from cdclint.rules.rule import Rule

RULE = Rule.of_module(__name__, __doc__, Severity.WARNING)


def check(analysis: Analysis) -> Iterator[Finding]:
    fix = "deploy the connector's file, or copy the running value into it"
    return RULE.relay_drifts(analysis, DriftSide.CONNECTOR, fix)
