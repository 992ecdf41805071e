from records.store.derived import *  # noqa: F403
