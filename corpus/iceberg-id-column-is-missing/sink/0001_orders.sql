CREATE TABLE lake.orders (
    id bigint,
    quantity int
) USING iceberg;
