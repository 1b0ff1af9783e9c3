databaseChangeLog:
  - changeSet:
      id: kinds
      author: a
      changes:
        - createTable:
            tableName: kinds
            columns:
              - column: {name: c0, type: "boolean"}
              - column: {name: c1, type: "tinyint"}
              - column: {name: c2, type: "smallint"}
              - column: {name: c3, type: "int(11)"}
              - column: {name: c4, type: "number(5,2)"}
              - column: {name: c5, type: "currency"}
              - column: {name: c6, type: "double"}
              - column: {name: c7, type: "float"}
              - column: {name: c8, type: "real"}
              - column: {name: c9, type: "nvarchar(5)"}
              - column: {name: c10, type: "text"}
              - column: {name: c11, type: "clob"}
              - column: {name: c12, type: "mediumtext"}
              - column: {name: c13, type: "blob"}
              - column: {name: c14, type: "longblob"}
              - column: {name: c15, type: "varbinary(4)"}
              - column: {name: c16, type: "datetime(3)"}
              - column: {name: c17, type: "timestamp"}
              - column: {name: c18, type: "timestamp(3)"}
              - column: {name: c19, type: "timestamptz"}
              - column: {name: c20, type: "time"}
              - column: {name: c21, type: "uuid"}
              - column: {name: c22, type: "xml"}
              - column: {name: c23, type: "java.sql.Types.VARCHAR(3)"}
              - column: {name: c24, type: "java.util.Date"}
              - column: {name: c25, type: "decimal(9, 3)"}
        - sql:
            sql: |
              ALTER TABLE kinds ADD raw int;
        - sql: ALTER TABLE kinds ADD rawer int
  - changeSet:
      id: skipped
      author: a
      preConditions:
        - onFail: MARK_RAN
        - not:
            - tableExists:
                tableName: kinds
      changes:
        - dropTable:
            tableName: orders
