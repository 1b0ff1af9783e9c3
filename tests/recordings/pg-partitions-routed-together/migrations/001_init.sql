CREATE TABLE events (id int, region text, yr int, secret text, PRIMARY KEY (id, region, yr)) PARTITION BY LIST (region);
CREATE TABLE events_eu PARTITION OF events FOR VALUES IN ('eu') PARTITION BY LIST (yr);
CREATE TABLE events_eu_24 PARTITION OF events_eu FOR VALUES IN (24);
CREATE TABLE events_us (secret text, yr int NOT NULL, region text NOT NULL, id int NOT NULL);
ALTER TABLE events ATTACH PARTITION events_us FOR VALUES IN ('us');

INSERT INTO events VALUES (1, 'eu', 24, 'x'), (1, 'us', 24, 'y');
