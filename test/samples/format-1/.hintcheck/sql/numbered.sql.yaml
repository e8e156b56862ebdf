# Written by `hintcheck check --update`.
format: 1
query: sql/numbered.sql
sql: x272a7c2b0944943d
plan: x3b73235610d3c529
hints: []
decisions:
  scan:
    t: index scan using *_van_idx
