CREATE TABLE orders (
    id bigint PRIMARY KEY,
    customer_id varchar(20) NOT NULL,
    quantity integer NOT NULL
);
