# Written by `hintcheck check --update`.
format: 1
query: sql/doris-union.sql
sql: xc08b42f3d246b379
plan: x7410788cbdfba680
hints: []
decisions:
  join-order:
    stops trips vans: ({stops trips} vans)
  build-side:
    stops trips vans: vans
  join-method:
    stops trips vans: hash join
  movement:
    stops trips vans: broadcast join
  scan:
    stops: seq scan
    trips: seq scan
    vans: seq scan
  runtime-filter:
    stops trips vans: runtime filter
  aggregation:
    stops trips vans: "2 stages"
