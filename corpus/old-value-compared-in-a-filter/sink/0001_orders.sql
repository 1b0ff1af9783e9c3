CREATE TABLE kafka_orders (
    before Tuple(quantity Int32),
    after Tuple(id Int64, quantity Int32),
    op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE quantity_changes (id Int64, quantity Int32) ENGINE = MergeTree ORDER BY id;

CREATE MATERIALIZED VIEW quantity_changes_mv TO quantity_changes AS
SELECT after.id AS id, after.quantity AS quantity
FROM kafka_orders
WHERE op = 'u' AND before.quantity != after.quantity;
