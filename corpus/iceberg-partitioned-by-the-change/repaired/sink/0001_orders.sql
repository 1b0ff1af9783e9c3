CREATE TABLE lake.orders (
    id bigint,
    quantity int,
    _cdc struct<op: string, ts: timestamp>
) USING iceberg;
ALTER TABLE lake.orders ADD PARTITION FIELD bucket(16, id);
