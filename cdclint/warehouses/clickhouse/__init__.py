"""ClickHouse DDL, replayed as a history. sqlglot reads only its types and its queries."""
