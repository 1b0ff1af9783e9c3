CREATE TABLE orders (
    id Int64,
    quantity Int32,
    total Decimal(10, 2),
    placed_at DateTime64(6, 'UTC'),
    _version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(_version, is_deleted) ORDER BY id;
