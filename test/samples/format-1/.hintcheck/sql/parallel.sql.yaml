# Written by `hintcheck check --update`.
format: 1
query: sql/parallel.sql
sql: xc5bfb4f24b55c39b
plan: xc196b7c018d855b3
hints: []
decisions:
  join-order:
    "\"Big Vans\" t": "(t \"Big Vans\")"
  build-side:
    "\"Big Vans\" t": "\"Big Vans\""
  join-method:
    "\"Big Vans\" t": nested loop
  scan:
    "\"Big Vans\"": index scan using vans_pkey
    t: index-only scan using *_pkey + seq scan
  memoize:
    "\"Big Vans\" t": memoized
  parallel:
    t: "2 workers"
  aggregation:
    "\"Big Vans\" t": "2 stages"
