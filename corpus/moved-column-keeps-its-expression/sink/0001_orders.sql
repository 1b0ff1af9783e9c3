CREATE TABLE kafka_orders (message String)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONAsString');

CREATE TABLE order_log (
    message String,
    email String MATERIALIZED JSONExtractString(message, 'after', 'emial')
) ENGINE = MergeTree ORDER BY tuple();

CREATE MATERIALIZED VIEW order_log_mv TO order_log AS
SELECT message FROM kafka_orders WHERE JSONExtractString(message, 'op') != 'd';

ALTER TABLE order_log MODIFY COLUMN email String FIRST;
