from records.store.gazetteer import *  # noqa: F403
