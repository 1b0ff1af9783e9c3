CREATE TABLE orders (
    id bigint PRIMARY KEY,
    quantity integer NOT NULL
);
ALTER TABLE orders REPLICA IDENTITY FULL;
