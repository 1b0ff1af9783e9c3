CREATE TABLE holders (
    name text PRIMARY KEY,
    updated_at timestamp NOT NULL
);
