"""`python -m portal`: how one command starts another, whether or not `muutto` is on PATH."""

import sys
from pathlib import Path

from portal.cli import main

# `-m` puts the working folder first, where somebody's records.py would stand in for our package.
if not sys.flags.safe_path and Path(sys.path[0]).resolve() != Path(__file__).resolve().parents[1]:
    del sys.path[0]
sys.exit(main())
