CREATE TABLE orders (
    id bigint PRIMARY KEY,
    quantity integer NOT NULL,
    total numeric(10, 2) NOT NULL,
    placed_at timestamp NOT NULL
);
