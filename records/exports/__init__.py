"""Downloads of a selection, and the dated release of the whole collection."""
