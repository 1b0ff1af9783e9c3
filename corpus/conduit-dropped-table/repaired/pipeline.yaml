version: "2.2"
pipelines:
  - id: cover
    status: running
    connectors:
      - id: db
        type: source
        plugin: builtin:postgres
        settings:
          url: postgres://cdc@db/cover
          tables: claims
          logrepl.withAvroSchema: "false"
      - id: copy
        type: destination
        plugin: builtin:postgres
        settings:
          url: postgres://cdc@warehouse/copy
