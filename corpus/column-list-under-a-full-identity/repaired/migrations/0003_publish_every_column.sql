BEGIN;
ALTER PUBLICATION dbz_publication DROP TABLE public.orders;
ALTER PUBLICATION dbz_publication ADD TABLE public.orders;
COMMIT;
