"""Layout analysis: finds the pages, tables, cells and text lines of a scan. Start at `analysis.py`."""
