CREATE TABLE shop.orders (
    id Int64,
    revision Int64,
    _version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(_version, is_deleted) ORDER BY id;
