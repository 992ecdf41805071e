"""Links the appearances of one person into a life course. Only `links` and `verdicts` need Django."""
