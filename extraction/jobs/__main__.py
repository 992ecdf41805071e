"""How `muutto worker` starts each of its clusters."""

import sys
from importlib import import_module

import django

django.setup()
import_module("extraction.jobs.cluster").lead(worker_id=sys.argv[1], supervisor=int(sys.argv[2]))
