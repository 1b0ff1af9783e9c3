CREATE TABLE lake.orders (
    id bigint,
    quantity int,
    _cdc struct<op: string>
) USING iceberg;
