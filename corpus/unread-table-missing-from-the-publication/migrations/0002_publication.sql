CREATE TABLE customers (
    id bigint PRIMARY KEY
);

CREATE PUBLICATION dbz_publication FOR TABLE customers;
