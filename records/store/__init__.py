"""What is done with the stored tables: corrections laid over cells, the gazetteer, derived columns."""
