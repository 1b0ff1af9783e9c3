CREATE TABLE samples (
    a int1, b middleint unsigned, c integer(11) signed, d bool, e tinyint(1) unsigned, f serial,
    g fixed(5), h float(25), i float(7, 2), j real, k nchar varying(3), l long, m blob(300),
    n text CHARACTER SET binary, o binary, p timestamp(0) NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE NOW(),
    q year(4), r enum('a ', "b,c") NOT NULL DEFAULT 'a', s point NOT NULL SRID 4326,
    t varchar(9) BINARY CHARSET latin1 COLLATE latin1_bin DEFAULT _latin1'x' COMMENT 'it\'s; fine',
    u bit(2) DEFAULT b'10', v json DEFAULT (JSON_ARRAY()), w int GENERATED ALWAYS AS (a + 1) VIRTUAL,
    x int DEFAULT -1 /*!80023 INVISIBLE */, # a comment, with a comma
    `y``z` geometrycollection, 1st int
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;
