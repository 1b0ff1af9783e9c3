CREATE TABLE claims (
    id bigint PRIMARY KEY,
    holder text NOT NULL,
    is_deleted boolean NOT NULL,
    updated_at timestamp NOT NULL
);
