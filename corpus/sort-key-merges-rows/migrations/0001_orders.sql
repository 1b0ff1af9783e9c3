CREATE TABLE orders (
    id bigint,
    customer_id bigint,
    quantity integer NOT NULL,
    PRIMARY KEY (customer_id, id)
);
