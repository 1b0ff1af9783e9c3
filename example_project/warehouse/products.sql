CREATE TABLE kafka_products (
    id         Int64,
    name       String,
    stock      Int32,
    __lsn      Int64,
    __deleted  String
) ENGINE = Kafka('kafka:9092', 'shop.public.products', 'warehouse_products', 'JSONEachRow');

CREATE TABLE products (
    id         Int64,
    name       String,
    stock      Int32,
    version    UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(version, is_deleted) ORDER BY id;

CREATE MATERIALIZED VIEW products_mv TO products AS
SELECT
    id,
    name,
    stock,
    __lsn AS version,
    __deleted = 'true' AS is_deleted
FROM kafka_products;
