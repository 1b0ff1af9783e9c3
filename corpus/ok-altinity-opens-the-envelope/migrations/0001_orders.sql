CREATE TABLE orders (
    id bigint PRIMARY KEY,
    total numeric NOT NULL,
    due_on date NOT NULL,
    placed_at timestamp NOT NULL,
    paid_at timestamptz
);
ALTER TABLE orders REPLICA IDENTITY FULL;
