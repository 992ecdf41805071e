"""From a run's cells to the records that the public sees."""
