CREATE TABLE lake.orders (
    id bigint,
    placed_at timestamp(6) with time zone
) WITH (partitioning = ARRAY['day(placed_at)']);
