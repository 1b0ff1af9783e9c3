CREATE TABLE orders (
    id bigint PRIMARY KEY,
    customer_id bigint NOT NULL,
    quantity integer NOT NULL
);
CREATE TABLE web_orders (
    id bigint PRIMARY KEY,
    customer_id bigint NOT NULL,
    quantity integer NOT NULL
);
