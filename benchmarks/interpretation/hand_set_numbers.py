"""Counts the hand-set numbers in the interpreter's source.

python -m benchmarks.interpretation.hand_set_numbers [FOLDER]

Every number counts but 0, 1 and 2, indices, the sizes of caches, and those of the calendar and of decimals.
It has a name if it stands in the value of a module's constant.
"""

import argparse
import ast
from collections import Counter
from pathlib import Path

INTERPRETER = Path(__file__).parents[2] / "extraction" / "pipeline" / "interpretation"
PLAIN = (0, 1, 2)
CALENDAR = (10, 12, 31, 100, 12 * 31, 1000, 1800, 1900, 9999)  # as whole numbers


def numbers_in(source: str) -> Counter[str]:
    module = ast.parse(source)
    left_out = {id(one) for node in ast.walk(module) for part in _uncounted(node) for one in ast.walk(part)}
    return Counter(
        "named" if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign) else "unnamed"
        for statement in module.body
        for node in ast.walk(statement)
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float) and id(node) not in left_out
        if node.value not in PLAIN and not (isinstance(node.value, int) and node.value in CALENDAR)
    )


def _uncounted(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "lru_cache":
        return node.args
    return [node.slice] if isinstance(node, ast.Subscript) else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=INTERPRETER)
    folder = parser.parse_args().folder
    counts: dict[str, Counter[str]] = {}
    for path in sorted(folder.rglob("*.py")):
        part = path.relative_to(folder).parts[0]
        counts[part] = counts.get(part, Counter()) + numbers_in(path.read_text(encoding="utf-8"))
    for part, count in (*counts.items(), ("all", sum(counts.values(), Counter()))):
        if count:
            print(f"{part:<20} {count.total():4}, of which {count['unnamed']} have no name")


if __name__ == "__main__":
    main()
