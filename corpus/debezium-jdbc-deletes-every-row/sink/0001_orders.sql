CREATE TABLE orders (
    id bigint,
    quantity integer NOT NULL
);
