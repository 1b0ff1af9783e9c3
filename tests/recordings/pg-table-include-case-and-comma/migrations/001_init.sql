CREATE TABLE "Payees" (id int PRIMARY KEY, note text);
CREATE TABLE payees (id int PRIMARY KEY, note text);
CREATE TABLE "Über" (id int PRIMARY KEY, note text);
CREATE TABLE "über" (id int PRIMARY KEY, note text);
CREATE TABLE "Ledger" (id int PRIMARY KEY, note text);
CREATE TABLE ledger (id int PRIMARY KEY, note text);
CREATE TABLE shard_1 (id int PRIMARY KEY, note text);
CREATE TABLE shard_12 (id int PRIMARY KEY, note text);
CREATE TABLE shard_123 (id int PRIMARY KEY, note text);

INSERT INTO "Payees" VALUES (1, 'a');
INSERT INTO payees VALUES (1, 'a');
INSERT INTO "Über" VALUES (1, 'a');
INSERT INTO "über" VALUES (1, 'a');
INSERT INTO "Ledger" VALUES (1, 'a');
INSERT INTO ledger VALUES (1, 'a');
INSERT INTO shard_1 VALUES (1, 'a');
INSERT INTO shard_12 VALUES (1, 'a');
INSERT INTO shard_123 VALUES (1, 'a');
