"""Sets what each sink reads against what each topic carries."""
