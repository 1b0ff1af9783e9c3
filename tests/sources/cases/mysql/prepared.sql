CREATE TABLE Posts (Id varchar(26) NOT NULL, Props text, Old int, KEY idx_old (Old));

SET @s = (SELECT IF(
    (SELECT COUNT(*) FROM INFORMATION_SCHEMA.COLUMNS
     WHERE table_name = 'Posts' AND table_schema = DATABASE() AND column_name = 'ispinned') > 0,
    'SELECT 1', 'ALTER TABLE Posts ADD IsPinned tinyint(1);'));
PREPARE p FROM @s; EXECUTE p; DEALLOCATE PREPARE p;

SET @s = (SELECT IF(EXISTS(
    SELECT 1 FROM INFORMATION_SCHEMA.COLUMNS
    WHERE table_name = 'Posts' AND table_schema = DATABASE() AND column_name = 'Props' AND column_type != 'JSON'
    ), "ALTER TABLE Posts MODIFY Props JSON", "ALTER TABLE Posts ADD never int"));
PREPARE p FROM @s; EXECUTE p;

SELECT COUNT(*) INTO @keys FROM information_schema.statistics
WHERE table_schema = SCHEMA() AND table_name = 'Posts' AND index_name = 'PRIMARY';
SET @t := 'Posts', NAMES utf8mb4;
SET @s = CASE @keys WHEN 0 THEN CONCAT('ALTER TABLE `', @t, '` ADD PRIMARY KEY (Id)') ELSE 'DO 0' END;
PREPARE p FROM @s; EXECUTE p;

SET @s = IF((SELECT GROUP_CONCAT(column_name ORDER BY seq_in_index) FROM information_schema.statistics
             WHERE table_schema = DATABASE() AND table_name = 'Posts' AND index_name = 'idx_old'
             GROUP BY index_name) = 'Old', 'ALTER TABLE Posts DROP Old', 'SELECT 1');
PREPARE p FROM @s; EXECUTE p;

PREPARE never FROM 'DROP TABLE Posts';

SELECT IF(COUNT(*) = 0, 'ALTER TABLE Posts ADD Late int', 'SELECT 1') FROM `information_schema`.`columns` c
WHERE c.`table_schema` = 'shop' && c.table_name LIKE 'Po_ts' AND c.column_name <=> 'Late' INTO @s;
PREPARE p FROM @s; EXECUTE p;
