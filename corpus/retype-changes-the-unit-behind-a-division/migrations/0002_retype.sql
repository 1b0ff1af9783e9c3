ALTER TABLE orders ALTER placed_at TYPE timestamp(3);
