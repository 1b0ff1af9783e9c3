CREATE TABLE orders_new AS orders;
DROP TABLE orders;
RENAME TABLE orders_new TO orders;
