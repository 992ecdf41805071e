from records.store.visibility import *  # noqa: F403
