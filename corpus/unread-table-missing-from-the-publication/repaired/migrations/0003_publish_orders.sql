ALTER PUBLICATION dbz_publication ADD TABLE orders;
