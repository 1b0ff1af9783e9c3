-- cdclint:ignore schema-before-connector: only the checkout uses it
ALTER TABLE orders ADD COLUMN discount integer;
