CREATE TABLE orders (
    id bigint PRIMARY KEY,
    customer_id bigint NOT NULL,
    quantity integer NOT NULL
);
CREATE PUBLICATION dbz_publication FOR TABLE orders WITH (publish = 'insert');
