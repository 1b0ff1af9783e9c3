CREATE TABLE raw.cdc.orders (
    record_metadata VARIANT,
    record_content VARIANT
);

CREATE VIEW raw.cdc.order_changes AS
SELECT
    record_content:after:id::number AS id,
    DATEADD(day, record_content:after:due_on::int, '1970-01-01'::date) AS due_on
FROM raw.cdc.orders;
