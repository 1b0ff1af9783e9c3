INSERT INTO masked VALUES (2, 'secret', 'secret', 'secret', 's', 'secret', 'secret', 'secret', 'secret', '"secret"', 'secret', '10.0.0.1', '{secret}', 'secret', 'secret');
