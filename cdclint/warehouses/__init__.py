"""What warehouses hold: their DDL, their queries, dbt models and column lineage."""
