"""Keeps text as text when a CSV file is opened in a spreadsheet."""

import re

# What makes a spreadsheet run a cell as a formula. Some trim leading white space first.
FORMULA_START = "^([\t\r\n]|[ \t\r\n\u00a0]*[-=+@＝＋－＠])"
# What Excel turns into a date, a time or another number: 12/3, 1.5, 8-9, 007, 1e5.
NUMBER_LOOK_ALIKE = "^(0[0-9]+|[0-9]{12,}|[0-9]+[-/.,: eE][-/.,: ]*[0-9][-/.,: 0-9]*)$"
TEXT_MARK = "'"

_formula_start = re.compile(FORMULA_START)


def escape_cell(text: str) -> str:
    """Put an apostrophe before text that would be run as a formula. Not for numbers."""
    return TEXT_MARK + text if _formula_start.match(text) else text


def csv_cell(value: object) -> object:
    """A value as `csv.writer` should get it: text escaped, and true or false in lower case."""
    if isinstance(value, bool):
        return str(value).lower()
    return escape_cell(value) if isinstance(value, str) else value
