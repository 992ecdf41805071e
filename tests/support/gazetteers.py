from records.domain import gazetteer


def extended(places=(), names=()):
    """The shipped gazetteer with an operator's places and names."""
    shipped = gazetteer.load()
    return gazetteer.Gazetteer([*shipped, *places], [*shipped.names, *names], shipped.catalogue)
