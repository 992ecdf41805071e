from records.store.corrections import *  # noqa: F403
