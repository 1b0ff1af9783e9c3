ALTER TABLE orders ALTER quantity TYPE date USING date '2024-01-01' + quantity;
