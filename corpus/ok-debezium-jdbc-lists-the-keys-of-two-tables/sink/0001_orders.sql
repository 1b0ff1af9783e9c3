CREATE TABLE orders (
    id bigint PRIMARY KEY,
    quantity integer NOT NULL
);
CREATE TABLE depots (
    depot_no bigint PRIMARY KEY,
    docks integer
);
