# Written by `hintcheck check --update`.
format: 1
query: sql/own-index.sql
sql: x272a7c2b0944943d
plan: x806e1b593a5fb841
hints: []
decisions:
  scan:
    t: index scan
