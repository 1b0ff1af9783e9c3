CREATE TABLE kafka_orders (
    after Tuple(id Int64, quantity Int32), op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE MATERIALIZED VIEW orders ENGINE = MergeTree ORDER BY id AS
SELECT after.id AS id, after.quantity AS quantity, op FROM kafka_orders;

CREATE TABLE kafka_audit (
    after Tuple(id Int64, customer_id Int64), op String
) ENGINE = Kafka('kafka:9092', 'audit.public.orders', 'warehouse', 'JSONEachRow');

CREATE MATERIALIZED VIEW audit ENGINE = MergeTree ORDER BY id AS
SELECT after.id AS id, after.customer_id AS customer_id, op FROM kafka_audit;
