CREATE TABLE kafka_orders (raw String)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONAsString');

CREATE MATERIALIZED VIEW order_cities ENGINE = MergeTree ORDER BY id AS
SELECT
    JSONExtractInt(raw, 'after', 'id') AS id,
    JSONExtractString(raw, 'after', 'address', 'city') AS city
FROM kafka_orders
WHERE JSONExtractString(raw, 'op') != 'd';
