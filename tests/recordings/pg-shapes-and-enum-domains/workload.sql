INSERT INTO plots SELECT 2, c_line, c_circle, c_box, c_area, c_line_array, c_box_array, c_circle_array, c_feeling FROM plots;
UPDATE plots SET c_feeling = 'tense' WHERE id = 1;
DELETE FROM plots WHERE id = 2;
