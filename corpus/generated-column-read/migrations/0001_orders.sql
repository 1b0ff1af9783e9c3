CREATE TABLE orders (
    id bigint PRIMARY KEY,
    customer_id bigint NOT NULL,
    quantity integer NOT NULL,
    pairs integer GENERATED ALWAYS AS (quantity / 2) STORED
);
