CREATE TABLE kafka_orders (
    before Tuple(id Int64),
    after Tuple(id Int64, customer_id Int64, quantity Int32),
    op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE order_log (
    id Int64,
    customer_id Int64,
    quantity Int32,
    version UInt64,
    is_deleted UInt8
) ENGINE = MergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO order_log AS
SELECT if(op = 'd', before.id, after.id) AS id, after.customer_id AS customer_id,
    after.quantity AS quantity, _offset AS version, op = 'd' AS is_deleted
FROM kafka_orders;

CREATE VIEW orders AS
SELECT id, argMax(quantity, version) AS quantity
FROM order_log
WHERE is_deleted = 0
GROUP BY id;
