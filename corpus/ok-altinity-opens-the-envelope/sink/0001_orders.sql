CREATE TABLE shop.orders (
    id Int64,
    total Decimal(64, 18),
    due_on Date32,
    placed_at DateTime64(6),
    paid_at Nullable(DateTime64(6)),
    _offset UInt64,
    _version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(_version, is_deleted) ORDER BY id;
