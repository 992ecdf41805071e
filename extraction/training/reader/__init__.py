"""Training the built-in reader: `muutto train reader`."""
