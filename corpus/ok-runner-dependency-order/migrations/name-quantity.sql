-- depends: orders
ALTER TABLE orders RENAME COLUMN qty TO quantity;
