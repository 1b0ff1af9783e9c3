USE shop;
INSERT INTO edges VALUES (2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2024, '2024-01-01', '10:00', '10:00', '10:00', '2024-01-01', '2024-01-01', '2024-01-01', '2024-01-01', 'a', 'a', 'a', 'a', 'a', 'a', 'a', 'a', 'a', 'a', 'a', '1', POINT(1, 1), POINT(1, 1), ST_GeomFromText('LINESTRING(0 0,1 1)'), ST_GeomFromText('GEOMETRYCOLLECTION(POINT(1 1))'));
