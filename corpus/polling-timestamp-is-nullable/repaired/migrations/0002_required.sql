ALTER TABLE claims ALTER updated_at SET NOT NULL;
