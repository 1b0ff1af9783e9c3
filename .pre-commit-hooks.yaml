- id: cdclint
  name: cdclint
  description: Check that migrations, a Debezium connector and warehouse DDL agree.
  entry: cdclint
  language: python
  pass_filenames: false
  # pre-commit leaves deleted files out of its matching, and deleting a migration can break a sink.
  always_run: true

- id: cdclint-fix
  name: cdclint --fix
  description: Make the safe edits to connector lists, then check.
  entry: cdclint --fix
  language: python
  pass_filenames: false
  always_run: true
