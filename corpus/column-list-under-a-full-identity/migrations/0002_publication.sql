ALTER TABLE orders REPLICA IDENTITY FULL;

CREATE PUBLICATION dbz_publication FOR TABLE orders (id, customer_id, quantity);
