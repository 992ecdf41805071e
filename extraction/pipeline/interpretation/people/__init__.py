"""Finds who moved: the parts of a name, and how many persons an entry counts."""
