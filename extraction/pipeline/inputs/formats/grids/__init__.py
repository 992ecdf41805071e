"""Makes tables of what other tools have only outlined: cells with no row and column, or bare lines."""
