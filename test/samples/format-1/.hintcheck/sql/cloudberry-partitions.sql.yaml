# Written by `hintcheck check --update`.
format: 1
query: sql/cloudberry-partitions.sql
sql: xff87a8125c67f8e4
plan: x1c99a1e7688f6358
hints: []
decisions:
  optimizer:
    query: Postgres planner
  join-order:
    trips_1_prt_1 trips_1_prt_other vans: ({trips_1_prt_1 trips_1_prt_other} vans)
  build-side:
    trips_1_prt_1 trips_1_prt_other vans: vans
  join-method:
    trips_1_prt_1 trips_1_prt_other vans: hash join
  movement:
    vans: broadcast
  scan:
    trips_1_prt_1: seq scan
    trips_1_prt_other: seq scan
    vans: seq scan
