"""What becomes of a value in a column or a query, for the sinks whose types are much alike."""
