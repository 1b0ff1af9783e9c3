ALTER PUBLICATION dbz_publication SET (publish = 'delete, insert, update');
