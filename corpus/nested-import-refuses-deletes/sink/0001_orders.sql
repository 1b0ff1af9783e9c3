CREATE TABLE kafka_orders (
    `after.id` Int64,
    `after.quantity` Int32,
    op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow')
SETTINGS input_format_import_nested_json = 1;

CREATE TABLE orders (
    id Int64,
    quantity Int32,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT
    `after.id` AS id,
    `after.quantity` AS quantity,
    op = 'd' AS is_deleted
FROM kafka_orders;
