CREATE TABLE kafka_orders (id Int64, quantity Int32, __deleted String)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE orders (id Int64, quantity Int32)
ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT id, quantity FROM kafka_orders WHERE __deleted = 'false';
