CREATE TABLE orders (
    id Int128,
    __deleted String
) ENGINE = MergeTree ORDER BY id;
