ALTER TABLE cdc.orders ADD COLUMN discount INT64;
