CREATE TABLE raw.cdc.orders (
    record_metadata VARIANT,
    record_content VARIANT
);

CREATE VIEW raw.cdc.order_changes AS
SELECT
    record_content:after:id::number AS id,
    TO_TIMESTAMP_NTZ(record_content:after:due_on::number, 6) AS due_on
FROM raw.cdc.orders;
