CREATE TABLE orders (id int, `begin` int, `end` int);
CREATE TABLE customers (id int);

CREATE PROCEDURE run(IN statement text) BEGIN
    SET @sql = statement;
    PREPARE s FROM @sql; EXECUTE s; DEALLOCATE PREPARE s;
END;
CREATE PROCEDURE IF NOT EXISTS run(IN statement text) SELECT 1;

CREATE DEFINER = CURRENT_USER FUNCTION has_column(t varchar(64), c varchar(64)) RETURNS boolean READS SQL DATA
RETURN EXISTS (SELECT * FROM information_schema.columns
               WHERE table_schema = DATABASE() AND table_name = t AND column_name = c);

CREATE PROCEDURE add_column(t varchar(64), c varchar(64), OUT added int) COMMENT 'if missing' main: BEGIN
    SET added = CASE WHEN has_column(t, c) THEN 0 ELSE 1 END;
    IF NOT added THEN LEAVE main; END IF;
    CALL run(CONCAT('ALTER TABLE ', t, ' ADD ', c, ' int'));
END main;
CALL add_column('orders', 'id', @added);
CALL add_column('orders', CONCAT('added_', @added), @added);

CREATE PROCEDURE stamp_all() BEGIN
    DECLARE done, n int DEFAULT FALSE;
    DECLARE t varchar(64);
    DECLARE names CURSOR FOR SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE();
    DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = TRUE;
    OPEN names;
    each_table: LOOP
        FETCH names INTO t;
        IF done THEN LEAVE each_table; END IF;
        CALL add_column(t, 'stamp', @added);
    END LOOP each_table;
    CLOSE names;
    REPEAT
        SET n = n + 1;
        CALL run(CONCAT('CREATE TABLE shard_', n, ' (id int)'));
    UNTIL n = 2 END REPEAT;
    WHILE n > 1 DO
        CALL run(CONCAT('DROP TABLE shard_', n));
        SET n = n - 1;
    END WHILE;
END;
CALL stamp_all;

CREATE PROCEDURE forgiving() BEGIN
    DECLARE CONTINUE HANDLER FOR 1060, SQLSTATE '42000' BEGIN END;
    ALTER TABLE customers ADD id text;
    ALTER TABLE customers ADD after_error int;
    BEGIN
        DECLARE EXIT HANDLER FOR SQLEXCEPTION ALTER TABLE customers ADD handled int;
        ALTER TABLE customers DROP missing;
        ALTER TABLE customers ADD never int;
    END;
END;
CALL forgiving();
DROP PROCEDURE forgiving;

CREATE TRIGGER positive BEFORE INSERT ON orders FOR EACH ROW BEGIN
    IF NEW.id < 0 THEN SET NEW.`end` = 0; END IF;
END;
CREATE PROCEDURE never_called() DROP TABLE orders;

CALL add_column('orders', CONCAT_WS('_', SUBSTRING_INDEX('a.b.c', '.', -1), IFNULL(@unset, 'none'), LPAD(7, 2, 0)), @added);
