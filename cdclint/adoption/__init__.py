"""What brings cdclint into a repository: init, baselines, fixes and bundles."""
