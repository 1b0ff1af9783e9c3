"""Models source connectors: from a catalog and a connector's config, the records on each topic."""
