"""Runs the command line as `python -m cdclint`."""

from cdclint.cli.main import main

raise SystemExit(main())
