"""Commands that need no database. Those that do are in `extraction.management`."""
