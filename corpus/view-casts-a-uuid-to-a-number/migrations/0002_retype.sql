ALTER TABLE orders ALTER id TYPE uuid USING gen_random_uuid();
