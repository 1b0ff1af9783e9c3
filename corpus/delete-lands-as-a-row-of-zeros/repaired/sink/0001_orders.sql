CREATE TABLE kafka_orders (
    after Tuple(id Int64, quantity Int32),
    op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE order_log (id Int64, quantity Int32) ENGINE = MergeTree ORDER BY id;

CREATE MATERIALIZED VIEW order_log_mv TO order_log AS
SELECT after.id AS id, after.quantity AS quantity
FROM kafka_orders WHERE op != 'd';
