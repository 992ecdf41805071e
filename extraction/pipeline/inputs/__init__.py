"""Finding the files that users bring, and sorting them into books. Start at `discovery.discover`."""
