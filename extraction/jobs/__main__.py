"""How `muutto worker` starts each of its clusters."""

import gc
import sys
from importlib import import_module

import django

from extraction.pipeline.processes import collect_seldom

collect_seldom()
django.setup()
gc.freeze()
import_module("extraction.jobs.cluster").lead(worker_id=sys.argv[1], supervisor=int(sys.argv[2]))
