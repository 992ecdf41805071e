"""How `muutto worker` starts each of its clusters."""

import gc
import sys
from importlib import import_module

import django

django.setup()
gc.freeze()
gc.set_threshold(100_000)  # a book is a million small objects, and collecting them took a fifth of the time
import_module("extraction.jobs.cluster").lead(worker_id=sys.argv[1], supervisor=int(sys.argv[2]))
