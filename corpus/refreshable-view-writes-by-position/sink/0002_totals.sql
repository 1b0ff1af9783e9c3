CREATE TABLE totals (
    orders UInt64,
    items UInt64
) ENGINE = MergeTree ORDER BY tuple();

CREATE MATERIALIZED VIEW totals_mv REFRESH EVERY 1 HOUR TO totals AS
SELECT sum(quantity) AS items, count() AS orders FROM orders FINAL;
