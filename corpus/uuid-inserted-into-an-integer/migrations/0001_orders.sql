CREATE TABLE orders (
    id bigint PRIMARY KEY,
    customer_id uuid NOT NULL,
    quantity integer NOT NULL
);
