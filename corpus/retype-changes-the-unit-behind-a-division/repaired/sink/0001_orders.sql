CREATE TABLE raw.cdc.orders (
    record_metadata VARIANT,
    record_content VARIANT
);

CREATE VIEW raw.cdc.order_changes AS
SELECT
    record_content:after:id::number AS id,
    TO_TIMESTAMP_NTZ(record_content:after:placed_at::number, 3) AS placed_at
FROM raw.cdc.orders;
