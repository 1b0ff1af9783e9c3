CREATE TABLE kafka_customers (
    id         Int64,
    country    String,
    __lsn      Int64,
    __deleted  String
) ENGINE = Kafka('kafka:9092', 'shop.public.customers', 'warehouse_customers', 'JSONEachRow');

CREATE TABLE customers (
    id         Int64,
    country    String,
    version    UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(version, is_deleted) ORDER BY id;

CREATE MATERIALIZED VIEW customers_mv TO customers AS
SELECT
    id,
    country,
    __lsn AS version,
    __deleted = 'true' AS is_deleted
FROM kafka_customers;
