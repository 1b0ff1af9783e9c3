INSERT INTO a VALUES (2, 'a');
INSERT INTO a_tmp VALUES (2, 'a');
INSERT INTO audit.log VALUES (2, 'a');
INSERT INTO audit_eu.log VALUES (2, 'a');
INSERT INTO sales.orders VALUES (2, 'a');
INSERT INTO sales.signals VALUES (2, 'a');
