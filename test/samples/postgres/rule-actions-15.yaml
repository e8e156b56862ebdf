- Plan: 
    Node Type: "ModifyTable"
    Operation: "Insert"
    Parallel Aware: false
    Async Capable: false
    Relation Name: "audit"
    Alias: "audit"
    Startup Cost: 0.00
    Total Cost: 0.00
    Plan Rows: 0
    Plan Width: 0
    Plans: 
      - Node Type: "Seq Scan"
        Parent Relationship: "Outer"
        Parallel Aware: false
        Async Capable: false
        Relation Name: "shelf"
        Alias: "shelf"
        Startup Cost: 0.00
        Total Cost: 0.00
        Plan Rows: 1
        Plan Width: 4
        Filter: "(n = 2)"
- Plan: 
    Node Type: "ModifyTable"
    Operation: "Update"
    Parallel Aware: false
    Async Capable: false
    Relation Name: "shelf"
    Alias: "shelf"
    Startup Cost: 0.00
    Total Cost: 0.00
    Plan Rows: 0
    Plan Width: 0
    Plans: 
      - Node Type: "Seq Scan"
        Parent Relationship: "Outer"
        Parallel Aware: false
        Async Capable: false
        Relation Name: "shelf"
        Alias: "shelf"
        Startup Cost: 0.00
        Total Cost: 0.00
        Plan Rows: 1
        Plan Width: 10
        Filter: "(n = 2)"
