- Plan: 
    Node Type: "Append"
    Parallel Aware: false
    Async Capable: false
    Startup Cost: 0.00
    Total Cost: 246.01
    Plan Rows: 2
    Plan Width: 8
    Subplans Removed: 2
    Plans: 
