CREATE TABLE orders (
    id bigint NOT NULL,
    quantity integer NOT NULL
);
ALTER TABLE orders REPLICA IDENTITY FULL;
