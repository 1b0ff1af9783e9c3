CREATE TABLE lake.orders (
    id bigint,
    quantity int,
    _cdc struct<op: string>
) USING iceberg;

CREATE TABLE lake.customers (
    id bigint,
    age int,
    _cdc struct<op: string>
) USING iceberg;
