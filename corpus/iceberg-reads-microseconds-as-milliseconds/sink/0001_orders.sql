CREATE TABLE iceberg.lake.orders (
    id BIGINT,
    placed_at TIMESTAMP(6),
    _cdc ROW(op VARCHAR)
) WITH (format = 'PARQUET');
