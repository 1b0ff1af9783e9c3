ALTER TABLE orders RENAME units TO quantity;
