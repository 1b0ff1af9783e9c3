CREATE TABLE orders (
    id Int64,
    __deleted String
) ENGINE = MergeTree ORDER BY id;
