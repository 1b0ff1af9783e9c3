CREATE TABLE claims (
    id bigint PRIMARY KEY,
    holder text NOT NULL,
    updated_at timestamp
);
