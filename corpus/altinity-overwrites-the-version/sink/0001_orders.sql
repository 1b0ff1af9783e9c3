CREATE TABLE shop.orders (
    id Int64,
    revision UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(revision, is_deleted) ORDER BY id;
