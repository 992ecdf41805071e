"""Writes `records/data/occupations.csv`: the HISCO code and HISCLASS of one-word titles.

    python -m extraction.training.occupations FOLDER > records/data/occupations.csv

The folder holds AMMO's titles and histocc's two crosswalks.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd

from records.domain.occupations.vocabulary import written_words

FEWEST_SEEN = 5  # people with a Swedish title, in histocc's count
ONE_WORD = r"[a-zåäöé-]{4,}"
RELATIVES = "(poika|tytär|vaimo|leski|lapsi|son|dotter|hustru|änka|barn)$"
UNCLEAR = "99999"  # in both lists
COLUMNS = ["title", "hisco", "hisclass", "source"]


def finnish(folder: Path) -> pd.DataFrame:
    titles = pd.read_csv(folder / "ammo_fi_hisco.csv", dtype=str).rename(columns={"hisclass12": "hisclass"})
    titles["title"] = (titles.fi + "|" + titles.alt_fi.fillna("")).str.split("|")
    titles = titles.explode("title", ignore_index=True).assign(source="ammo")
    return pd.concat([titles[titles.title == titles.fi], titles])  # a title's own row outranks a synonym


def swedish(folder: Path) -> pd.DataFrame:
    titles = pd.read_csv(folder / "histocc_sv_hisco_crosswalk.csv.gz")
    seen = pd.read_csv(folder / "histocc_sv_occ_crosswalk.csv.gz").groupby("occ_stand").n.sum()
    # The head of many longer titles is a common word, though it may have died out before the count.
    longer = pd.Series([title[at:] for title in titles.occ_stand.dropna() for at in range(3, len(title) - 4)])
    common = titles.occ_stand.map(seen).fillna(0) + titles.occ_stand.map(longer.value_counts()).fillna(0)
    wanted = (common >= FEWEST_SEEN) | titles.occ_stand.isin(written_words()["same"])
    titles = titles[(titles.RELATION < 0) & (titles.hisco > 0) & wanted]
    return pd.DataFrame(
        {
            "title": titles.occ_stand,
            "hisco": titles.hisco.map("{:05.0f}".format),
            "hisclass": titles.hisclass_12.map("{:.0f}".format),
            "source": "histocc",
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    titles = pd.concat([finnish(folder)[COLUMNS], swedish(folder)], ignore_index=True).dropna()
    coded = (
        titles.hisco.str.fullmatch(r"\d{5}")
        & (titles.hisco != UNCLEAR)
        & titles.hisclass.str.fullmatch(r"\d+")
    )
    own = titles.title.str.fullmatch(ONE_WORD) & ~titles.title.str.match(f".*{RELATIVES}")
    titles[coded & own].drop_duplicates("title").sort_values("title").to_csv(sys.stdout, index=False)


if __name__ == "__main__":
    main()
