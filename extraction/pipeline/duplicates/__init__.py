"""Finding openings that were filmed twice."""
