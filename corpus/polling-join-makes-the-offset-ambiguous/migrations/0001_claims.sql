CREATE TABLE claims (
    id bigint PRIMARY KEY,
    holder text NOT NULL,
    amount numeric(10, 2) NOT NULL,
    updated_at timestamp NOT NULL
);
