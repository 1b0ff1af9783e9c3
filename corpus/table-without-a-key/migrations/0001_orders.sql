CREATE TABLE orders (
    id bigint NOT NULL,
    customer_id bigint NOT NULL,
    quantity integer NOT NULL
);
