"""Checks that migrations, a Debezium connector and warehouse DDL agree."""
