"""From files to entries, with no Django. `book.py` lists the steps."""
