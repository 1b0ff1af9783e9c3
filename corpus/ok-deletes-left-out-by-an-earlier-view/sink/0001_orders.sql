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

CREATE TABLE live (id Int64, quantity Int32) ENGINE = Null;

CREATE MATERIALIZED VIEW live_mv TO live AS
SELECT after.id AS id, after.quantity AS quantity FROM kafka_orders WHERE after.id != 0;

CREATE MATERIALIZED VIEW orders_mv TO orders AS SELECT id, quantity, 0 AS gone FROM live;

CREATE MATERIALIZED VIEW gone_mv TO orders AS
SELECT before.id AS id, 1 AS gone FROM kafka_orders WHERE op = 'd';
