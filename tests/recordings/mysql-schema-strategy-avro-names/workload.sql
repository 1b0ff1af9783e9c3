USE shop;
INSERT INTO `new$items` VALUES (2, 1);
