- Plan: 
    Node Type: "Sort"
    Parallel Aware: false
    Async Capable: false
    Startup Cost: 1498.99
    Total Cost: 1499.07
    Plan Rows: 29
    Plan Width: 6
    Actual Startup Time: 14.197
    Actual Total Time: 15.314
    Actual Rows: 20000.00
    Actual Loops: 1
    Disabled: false
    Sort Key: 
      - "b.title"
    Sort Method: "external merge"
    Sort Space Used: 224
    Sort Space Type: "Disk"
    Shared Hit Blocks: 259
    Shared Read Blocks: 0
    Shared Dirtied Blocks: 0
    Shared Written Blocks: 0
    Local Hit Blocks: 0
    Local Read Blocks: 0
    Local Dirtied Blocks: 0
    Local Written Blocks: 0
    Temp Read Blocks: 196
    Temp Written Blocks: 202
    Plans: 
      - Node Type: "Hash Join"
        Parent Relationship: "Outer"
        Parallel Aware: false
        Async Capable: false
        Join Type: "Inner"
        Startup Cost: 726.00
        Total Cost: 1498.29
        Plan Rows: 29
        Plan Width: 6
        Actual Startup Time: 2.698
        Actual Total Time: 7.475
        Actual Rows: 20000.00
        Actual Loops: 1
        Disabled: false
        Inner Unique: false
        Hash Cond: "((b.title = c.title) AND (b.pages = c.pages))"
        Shared Hit Blocks: 256
        Shared Read Blocks: 0
        Shared Dirtied Blocks: 0
        Shared Written Blocks: 0
        Local Hit Blocks: 0
        Local Read Blocks: 0
        Local Dirtied Blocks: 0
        Local Written Blocks: 0
        Temp Read Blocks: 142
        Temp Written Blocks: 142
        Plans: 
          - Node Type: "Seq Scan"
            Parent Relationship: "Outer"
            Parallel Aware: false
            Async Capable: false
            Relation Name: "book"
            Alias: "b"
            Startup Cost: 0.00
            Total Cost: 328.00
            Plan Rows: 20000
            Plan Width: 10
            Actual Startup Time: 0.006
            Actual Total Time: 0.814
            Actual Rows: 20000.00
            Actual Loops: 1
            Disabled: false
            Shared Hit Blocks: 128
            Shared Read Blocks: 0
            Shared Dirtied Blocks: 0
            Shared Written Blocks: 0
            Local Hit Blocks: 0
            Local Read Blocks: 0
            Local Dirtied Blocks: 0
            Local Written Blocks: 0
            Temp Read Blocks: 0
            Temp Written Blocks: 0
          - Node Type: "Hash"
            Parent Relationship: "Inner"
            Parallel Aware: false
            Async Capable: false
            Startup Cost: 328.00
            Total Cost: 328.00
            Plan Rows: 20000
            Plan Width: 10
            Actual Startup Time: 2.603
            Actual Total Time: 2.604
            Actual Rows: 20000.00
            Actual Loops: 1
            Disabled: false
            Hash Buckets: 8192
            Original Hash Buckets: 8192
            Hash Batches: 8
            Original Hash Batches: 8
            Peak Memory Usage: 171
            Shared Hit Blocks: 128
            Shared Read Blocks: 0
            Shared Dirtied Blocks: 0
            Shared Written Blocks: 0
            Local Hit Blocks: 0
            Local Read Blocks: 0
            Local Dirtied Blocks: 0
            Local Written Blocks: 0
            Temp Read Blocks: 0
            Temp Written Blocks: 64
            Plans: 
              - Node Type: "Seq Scan"
                Parent Relationship: "Outer"
                Parallel Aware: false
                Async Capable: false
                Relation Name: "book"
                Alias: "c"
                Startup Cost: 0.00
                Total Cost: 328.00
                Plan Rows: 20000
                Plan Width: 10
                Actual Startup Time: 0.002
                Actual Total Time: 0.949
                Actual Rows: 20000.00
                Actual Loops: 1
                Disabled: false
                Shared Hit Blocks: 128
                Shared Read Blocks: 0
                Shared Dirtied Blocks: 0
                Shared Written Blocks: 0
                Local Hit Blocks: 0
                Local Read Blocks: 0
                Local Dirtied Blocks: 0
                Local Written Blocks: 0
                Temp Read Blocks: 0
                Temp Written Blocks: 0
  Planning: 
    Shared Hit Blocks: 177
    Shared Read Blocks: 0
    Shared Dirtied Blocks: 0
    Shared Written Blocks: 0
    Local Hit Blocks: 0
    Local Read Blocks: 0
    Local Dirtied Blocks: 0
    Local Written Blocks: 0
    Temp Read Blocks: 0
    Temp Written Blocks: 0
  Planning Time: 0.327
  Triggers: 
  Execution Time: 15.887
