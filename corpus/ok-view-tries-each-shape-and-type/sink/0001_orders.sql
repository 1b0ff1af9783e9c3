CREATE TABLE kafka_orders (message String)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONAsString');

CREATE TABLE order_log (id Int64, op String, placed_at DateTime64(6)) ENGINE = MergeTree ORDER BY id;

CREATE MATERIALIZED VIEW order_log_mv TO order_log AS
WITH if(JSONHas(message, 'payload'), JSONExtractRaw(message, 'payload'), message) AS change
SELECT
    JSONExtractInt(change, 'after', 'id') AS id,
    JSONExtractString(change, 'op') AS op,
    coalesce(
        parseDateTime64BestEffortOrNull(JSONExtractString(change, 'after', 'placed_at'), 6),
        fromUnixTimestamp64Micro(JSONExtractInt(change, 'after', 'placed_at'))
    ) AS placed_at
FROM kafka_orders;
