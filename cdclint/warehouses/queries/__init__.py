"""Column lineage: which columns, and which paths inside them, a query takes its outputs from."""
