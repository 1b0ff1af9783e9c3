CREATE TABLE kafka_orders (message String)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONAsString');

CREATE TABLE order_log (id Int64) ENGINE = MergeTree ORDER BY id;

CREATE MATERIALIZED VIEW order_log_mv TO order_log AS
SELECT JSONExtractInt(message, 'after', 'id') AS id FROM kafka_orders
WHERE JSONExtractString(message, 'op') != 'd';
