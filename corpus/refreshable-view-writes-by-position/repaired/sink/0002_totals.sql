CREATE TABLE totals (
    orders UInt64,
    items UInt64
) ENGINE = MergeTree ORDER BY tuple();

CREATE MATERIALIZED VIEW totals_mv REFRESH EVERY 1 HOUR TO totals AS
SELECT count() AS orders, sum(quantity) AS items FROM orders FINAL;
