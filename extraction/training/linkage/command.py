"""`muutto train linkage`"""

import argparse
from pathlib import Path

from extraction.commands.console import run, say
from extraction.training.linkage.books import Plan, make_books
from extraction.training.linkage.fitting import fit
from extraction.training.linkage.scores import link, report
from records.linking.scoring import WEIGHTS, write_weights

FITTED_ON = (
    Plan("mikkeli", 6, range(1870, 1894), 25),
    Plan("tampere", 5, range(1880, 1904), 30, books_missing=0.3, town_pull=10),
    Plan("lapua", 1, range(1840, 1880), 50),
    Plan("nurmes", 1, range(1860, 1884), 70, error_rates=(0.0, 0.03), births=("",)),
    Plan("salo", 10, range(1820, 1844), 10, books_missing=0.3),
    # Often only some pages of a book are here, and then an entry's true partner mostly is not.
    Plan("kauhava", 12, range(1880, 1896), 40, entries_lost=0.8),
)
HELD_OUT = Plan("jyvaskyla", 5, range(1875, 1899), 25, books_missing=0.15)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "muutto train linkage",
        description="Fit the weights that link persons to synthetic regions, and score them on another.",
    )
    parser.add_argument("--out", type=Path, required=True, help=f"folder for {WEIGHTS.name}")
    parser.add_argument(
        "--size", type=float, default=1, help="times the usual number of people (%(default)s)"
    )
    return run(parser, arguments, _train)


def _train(options: argparse.Namespace) -> int:
    *regions, held_out = (
        make_books(
            plan._replace(households_a_year=max(1, round(plan.households_a_year * options.size))), seed
        )
        for seed, plan in enumerate([*FITTED_ON, HELD_OUT])
    )
    say(f"Fitting to {sum(len(region.life_of) for region in regions):,} synthetic appearances")
    weights = fit(regions)
    options.out.mkdir(parents=True, exist_ok=True)
    write_weights(weights, options.out / WEIGHTS.name)
    print(f"A synthetic region that was held out, with {len(held_out.life_of):,} appearances")
    for line in report(link(held_out.rows(), weights), held_out):
        print(f"  {line}")
    return 0
