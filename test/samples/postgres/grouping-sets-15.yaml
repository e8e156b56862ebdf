- Plan: 
    Node Type: "Aggregate"
    Strategy: "Mixed"
    Partial Mode: "Simple"
    Parallel Aware: false
    Async Capable: false
    Startup Cost: 0.00
    Total Cost: 756.21
    Plan Rows: 2821
    Plan Width: 16
    Grouping Sets: 
      - Hash Keys: 
          - ["year", "pages"]
      - Hash Keys: 
          - ["year"]
      - Hash Keys: 
          - ["pages"]
      - Group Keys: 
          - []
    Planned Partitions: 0
    Plans: 
      - Node Type: "Seq Scan"
        Parent Relationship: "Outer"
        Parallel Aware: false
        Async Capable: false
        Relation Name: "book"
        Alias: "book"
        Startup Cost: 0.00
        Total Cost: 328.00
        Plan Rows: 20000
        Plan Width: 8
