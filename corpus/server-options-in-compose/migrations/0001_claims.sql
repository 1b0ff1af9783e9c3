CREATE TABLE claims (
    id bigint PRIMARY KEY,
    severity integer NOT NULL
);
