CREATE TABLE orders (
    id bigint PRIMARY KEY,
    paid_at timestamptz NOT NULL,
    quantity integer NOT NULL
);
