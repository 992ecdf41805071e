"""`python -m portal`: how one command starts another, whether or not `muutto` is on PATH."""

import sys

from portal.cli import main

sys.exit(main())
