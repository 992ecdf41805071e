"""Reading a cell again, once it is known what its column holds."""
