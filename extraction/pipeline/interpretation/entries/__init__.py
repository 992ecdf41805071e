"""Groups rows into entries, and gives them numbers, dittos and a direction."""
