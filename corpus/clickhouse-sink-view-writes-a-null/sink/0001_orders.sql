CREATE TABLE orders_landing (
    id Int64,
    quantity Nullable(Int32),
    _version UInt64,
    is_deleted UInt8
) ENGINE = Null;

CREATE TABLE orders (
    id Int64,
    quantity Int32,
    _version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(_version, is_deleted) ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT id, quantity, _version, is_deleted FROM orders_landing;
