- Plan: 
    Node Type: "Nested Loop"
    Parallel Aware: false
    Async Capable: false
    Join Type: "Inner"
    Startup Cost: 4.60
    Total Cost: 99.94
    Plan Rows: 40
    Plan Width: 34
    Inner Unique: false
    Plans: 
      - Node Type: "Seq Scan"
        Parent Relationship: "Outer"
        Parallel Aware: false
        Async Capable: false
        Relation Name: "author"
        Alias: "A \"x\"\n  ->  Sort"
        Startup Cost: 0.00
        Total Cost: 9.25
        Plan Rows: 1
        Plan Width: 12
        Filter: "(name = 'it''s\n  ->  Seq Scan on fake\n\nCTE x'::text)"
      - Node Type: "Bitmap Heap Scan"
        Parent Relationship: "Inner"
        Parallel Aware: false
        Async Capable: false
        Relation Name: "book"
        Alias: "book"
        Startup Cost: 4.60
        Total Cost: 90.29
        Plan Rows: 40
        Plan Width: 22
        Recheck Cond: "(author_id = \"A \"\"x\"\"\n  ->  Sort\".id)"
        Filter: "(title <> '\"'::text)"
        Plans: 
          - Node Type: "Bitmap Index Scan"
            Parent Relationship: "Outer"
            Parallel Aware: false
            Async Capable: false
            Index Name: "book_author"
            Startup Cost: 0.00
            Total Cost: 4.59
            Plan Rows: 40
            Plan Width: 0
            Index Cond: "(author_id = \"A \"\"x\"\"\n  ->  Sort\".id)"
