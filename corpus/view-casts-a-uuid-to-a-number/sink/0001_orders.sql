CREATE TABLE raw.cdc.orders (
    record_metadata VARIANT,
    record_content VARIANT
);

CREATE VIEW raw.cdc.order_changes AS
SELECT
    record_content:after:id::number AS id
FROM raw.cdc.orders;
