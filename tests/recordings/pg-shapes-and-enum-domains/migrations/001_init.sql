CREATE TYPE mood AS ENUM ('calm', 'tense');
CREATE DOMAIN feeling AS mood;
CREATE DOMAIN area AS box;
CREATE TABLE plots (
    id bigint PRIMARY KEY,
    c_line line,
    c_circle circle NOT NULL,
    c_box box NOT NULL DEFAULT '(1,1),(0,0)',
    c_area area,
    c_line_array line[],
    c_box_array box[],
    c_circle_array circle[],
    c_feeling feeling,
    c_feeling_default feeling DEFAULT 'calm',
    c_feeling_array feeling[]
);

INSERT INTO plots VALUES (
    1, '{1,2,3}', '<(0,0),1>', DEFAULT, '(1,1),(0,0)', ARRAY['{1,2,3}'::line], ARRAY['(1,1),(0,0)'::box],
    ARRAY['<(0,0),1>'::circle], 'calm', 'tense', '{calm}'
);
