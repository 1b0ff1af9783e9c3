CREATE TABLE shop.orders (
    id Int64,
    placed_at DateTime64(6),
    _version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(_version, is_deleted) ORDER BY id;
