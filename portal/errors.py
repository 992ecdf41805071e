class SetupError(Exception):
    """Something about the machine or the settings that the operator can mend. The message says how."""
