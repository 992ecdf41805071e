"""`muutto evaluate` and `muutto benchmark`: the paper's measures of quality, and the cost of each stage."""
