DROP TABLE kafka_orders ON CLUSTER '{cluster}' SYNC;

CREATE TABLE kafka_orders ON CLUSTER '{cluster}' (
    id Int64,
    quantity Int32,
    discount Int32,
    __deleted String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE orders_next ON CLUSTER '{cluster}' AS orders;
ALTER TABLE orders_next ON CLUSTER '{cluster}' DROP COLUMN coupon, ADD COLUMN discount Int32 AFTER id;
EXCHANGE TABLES orders AND orders_next ON CLUSTER '{cluster}';
DROP TABLE orders_next ON CLUSTER '{cluster}' SYNC;

ALTER TABLE orders_mv ON CLUSTER '{cluster}' MODIFY QUERY
SELECT id, quantity, discount, __deleted = 'true' AS is_deleted FROM kafka_orders;
