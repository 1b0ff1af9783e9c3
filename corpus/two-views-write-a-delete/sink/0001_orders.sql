CREATE TABLE kafka_orders (
    before Tuple(id Int64, quantity Int32),
    after Tuple(id Int64, quantity Int32),
    op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE orders (
    id Int64,
    quantity Int32,
    gone UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW live_mv TO orders AS
SELECT after.id AS id, after.quantity AS quantity, 0 AS gone FROM kafka_orders;

CREATE MATERIALIZED VIEW gone_mv TO orders AS
SELECT before.id AS id, 1 AS gone FROM kafka_orders WHERE op = 'd';
