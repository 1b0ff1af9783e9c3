CREATE TABLE shop.orders (
    id Int64,
    quantity Int32,
    _version UInt64
) ENGINE = ReplacingMergeTree(_version) ORDER BY id;
