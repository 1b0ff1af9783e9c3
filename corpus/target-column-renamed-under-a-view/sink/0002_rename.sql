ALTER TABLE orders RENAME COLUMN rebate TO discount;
