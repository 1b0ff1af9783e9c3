ALTER TABLE orders ALTER due_on TYPE timestamp;
