#!/usr/bin/env python
"""The same entry point as the installed `muutto` command."""

import sys

from portal.cli import main

if __name__ == "__main__":
    sys.exit(main())
