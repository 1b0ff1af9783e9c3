ALTER TABLE orders ALTER COLUMN quantity TYPE numeric(10, 3);
