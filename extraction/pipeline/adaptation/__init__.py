"""Learning a book's hand: what its first reading can teach, and what to keep of the second."""
