"""Links a departure to its arrival in the other parish's book."""
