CREATE TABLE kafka_orders (
    id             Int64,
    customer_id    Int64,
    total_cents    Int32,
    discount_cents Int32,
    placed_at      String,
    __lsn          Int64,
    __deleted      String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse_orders', 'JSONEachRow');

CREATE TABLE orders (
    id             Int64,
    customer_id    Int64,
    total_cents    Int32,
    discount_cents Int32,
    placed_at      DateTime64(6, 'UTC'),
    version        UInt64,
    is_deleted     UInt8
) ENGINE = ReplacingMergeTree(version, is_deleted) ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT
    id,
    customer_id,
    total_cents,
    discount_cents,
    parseDateTime64BestEffort(placed_at, 6, 'UTC') AS placed_at,
    __lsn AS version,
    __deleted = 'true' AS is_deleted
FROM kafka_orders;
