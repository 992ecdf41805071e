"""How `extraction` tells `analysis` of new records, since neither imports the other."""

from django.dispatch import Signal

# Sent with `book`, inside the transaction that changed or removed that book's records.
records_changed = Signal()
