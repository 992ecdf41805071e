#!/usr/bin/env python
"""The same entry point as the installed `muutto` command."""

import sys

from portal.running import run_django

if __name__ == "__main__":
    sys.exit(run_django(sys.argv[1:]))
