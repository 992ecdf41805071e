"""Handing the published cells on, in the formats that the pipeline also reads."""
