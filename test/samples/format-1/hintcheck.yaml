dialect: postgres
queries: [sql/*.sql]
overrides:
  - files: [sql/cloudberry-*]
    dialect: cloudberry
  - files: [sql/doris-*]
    dialect: doris
