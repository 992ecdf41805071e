"""The files that users bring, and those they take away. Start at `gathering.gather`. No Django."""
