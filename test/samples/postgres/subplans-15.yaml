- Plan: 
    Node Type: "Hash Join"
    Parallel Aware: false
    Async Capable: false
    Join Type: "Inner"
    Startup Cost: 166.90
    Total Cost: 744.95
    Plan Rows: 69
    Plan Width: 8
    Actual Startup Time: 0.163
    Actual Total Time: 0.563
    Actual Rows: 206
    Actual Loops: 1
    Inner Unique: true
    Hash Cond: "(r.author_id = a.id)"
    Plans: 
      - Node Type: "Bitmap Heap Scan"
        Parent Relationship: "InitPlan"
        Subplan Name: "CTE recent"
        Parallel Aware: false
        Async Capable: false
        Relation Name: "book"
        Alias: "book"
        Startup Cost: 10.22
        Total Cost: 146.30
        Plan Rows: 206
        Plan Width: 8
        Actual Startup Time: 0.036
        Actual Total Time: 0.215
        Actual Rows: 206
        Actual Loops: 1
        Recheck Cond: "((year = 2001) OR (author_id = 7))"
        Rows Removed by Index Recheck: 0
        Exact Heap Blocks: 127
        Lossy Heap Blocks: 0
        Plans: 
          - Node Type: "BitmapOr"
            Parent Relationship: "Outer"
            Parallel Aware: false
            Async Capable: false
            Startup Cost: 10.22
            Total Cost: 10.22
            Plan Rows: 206
            Plan Width: 0
            Actual Startup Time: 0.025
            Actual Total Time: 0.026
            Actual Rows: 0
            Actual Loops: 1
            Plans: 
              - Node Type: "Bitmap Index Scan"
                Parent Relationship: "Member"
                Parallel Aware: false
                Async Capable: false
                Index Name: "book_year"
                Startup Cost: 0.00
                Total Cost: 5.53
                Plan Rows: 166
                Plan Width: 0
                Actual Startup Time: 0.017
                Actual Total Time: 0.017
                Actual Rows: 166
                Actual Loops: 1
                Index Cond: "(year = 2001)"
              - Node Type: "Bitmap Index Scan"
                Parent Relationship: "Member"
                Parallel Aware: false
                Async Capable: false
                Index Name: "book_author"
                Startup Cost: 0.00
                Total Cost: 4.59
                Plan Rows: 40
                Plan Width: 0
                Actual Startup Time: 0.008
                Actual Total Time: 0.008
                Actual Rows: 40
                Actual Loops: 1
                Index Cond: "(author_id = 7)"
      - Node Type: "Aggregate"
        Strategy: "Plain"
        Partial Mode: "Simple"
        Parent Relationship: "InitPlan"
        Subplan Name: "InitPlan 3 (returns $2)"
        Parallel Aware: false
        Async Capable: false
        Startup Cost: 9.25
        Total Cost: 9.26
        Plan Rows: 1
        Plan Width: 4
        Actual Startup Time: 0.038
        Actual Total Time: 0.039
        Actual Rows: 1
        Actual Loops: 1
        Plans: 
          - Node Type: "Seq Scan"
            Parent Relationship: "Outer"
            Parallel Aware: false
            Async Capable: false
            Relation Name: "author"
            Alias: "author"
            Startup Cost: 0.00
            Total Cost: 8.00
            Plan Rows: 500
            Plan Width: 4
            Actual Startup Time: 0.002
            Actual Total Time: 0.020
            Actual Rows: 500
            Actual Loops: 1
      - Node Type: "CTE Scan"
        Parent Relationship: "Outer"
        Parallel Aware: false
        Async Capable: false
        CTE Name: "recent"
        Alias: "r"
        Startup Cost: 0.00
        Total Cost: 4.12
        Plan Rows: 206
        Plan Width: 8
        Actual Startup Time: 0.037
        Actual Total Time: 0.242
        Actual Rows: 206
        Actual Loops: 1
      - Node Type: "Hash"
        Parent Relationship: "Inner"
        Parallel Aware: false
        Async Capable: false
        Startup Cost: 9.25
        Total Cost: 9.25
        Plan Rows: 167
        Plan Width: 8
        Actual Startup Time: 0.102
        Actual Total Time: 0.102
        Actual Rows: 495
        Actual Loops: 1
        Hash Buckets: 1024
        Original Hash Buckets: 1024
        Hash Batches: 1
        Original Hash Batches: 1
        Peak Memory Usage: 29
        Plans: 
          - Node Type: "Seq Scan"
            Parent Relationship: "Outer"
            Parallel Aware: false
            Async Capable: false
            Relation Name: "author"
            Alias: "a"
            Startup Cost: 0.00
            Total Cost: 9.25
            Plan Rows: 167
            Plan Width: 8
            Actual Startup Time: 0.042
            Actual Total Time: 0.067
            Actual Rows: 495
            Actual Loops: 1
            Filter: "(born > $2)"
            Rows Removed by Filter: 5
      - Node Type: "Aggregate"
        Strategy: "Plain"
        Partial Mode: "Simple"
        Parent Relationship: "SubPlan"
        Subplan Name: "SubPlan 2"
        Parallel Aware: false
        Async Capable: false
        Startup Cost: 8.30
        Total Cost: 8.31
        Plan Rows: 1
        Plan Width: 4
        Actual Startup Time: 0.001
        Actual Total Time: 0.001
        Actual Rows: 1
        Actual Loops: 206
        Plans: 
          - Node Type: "Index Scan"
            Parent Relationship: "Outer"
            Parallel Aware: false
            Async Capable: false
            Scan Direction: "Forward"
            Index Name: "Slip by book"
            Relation Name: "Loan Slip"
            Alias: "s"
            Startup Cost: 0.28
            Total Cost: 8.30
            Plan Rows: 1
            Plan Width: 4
            Actual Startup Time: 0.001
            Actual Total Time: 0.001
            Actual Rows: 0
            Actual Loops: 206
            Index Cond: "(book_id = r.id)"
            Rows Removed by Index Recheck: 0
  Planning Time: 0.461
  Triggers: 
  Execution Time: 0.642
