"""Synthetic rows of the records table, a column at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.collection import words
from benchmarks.collection.books import RECORDS_AN_OPENING, Plan
from benchmarks.collection.words import Pool
from records.domain import gazetteer
from records.search import tokens
from records.search.spelling import name_order
from records.search.writing import Part
from records.store.derived import distances

LOCAL_SURNAME_SHARE = 0.5  # drawn from the parish's own commonest, not the country's
CELLS = '{"number":[[0,3,0]],"date":[[0,3,1]],"name":[[0,3,2]],"males":[[0,3,3]],"place":[[0,3,5]]}'


def joined(*parts: Any, between: str = "") -> pa.Array:
    texts = [p if isinstance(p, str) else pa.array(p).cast(pa.string()).fill_null("") for p in parts]
    return pc.binary_join_element_wise(*texts, between)


def persons_of(records: pa.Table) -> pa.Table:
    """One for each record."""
    same = ("id", "book_id", "title", "given_names", "patronymic", "surname", "sex", "age", "name_order")
    columns = {name: records[name] for name in (*same, "birth_year", "birth_month", "birth_day")}
    ids = records["id"]
    return pa.table(
        columns
        | {"record_id": ids, "life_course": ids, "household": pc.coalesce(records["household"], ids)}
        | {"position": pa.repeat(0, len(ids)), "relation": pa.repeat("head", len(ids))}
        | {"words": records["own_words"]}
    )


class Rows:
    def __init__(self, records: int, rng: np.random.Generator) -> None:
        self.rng = rng
        self.given = [
            Pool(*words.given_names(kind), 0.7 * records, part=Part.GIVEN) for kind in ("men", "women")
        ]
        self.fathers = [
            Pool(*words.patronymics(*e), 0.3 * records, part=Part.PATRONYMIC)
            for e in (("poika", "son"), ("tytär", "dotter"))
        ]
        self.surnames = Pool(*words.surnames(), 0.8 * records, part=Part.SURNAME)
        self.titles = Pool(
            *words.titles(), 0.7 * records, lambda w: tokens.name_tokens(w) | tokens.occupation_tokens(w)
        )
        self.villages = Pool(
            *words.villages(),
            0.4 * records,
            lambda w: tokens.village_tokens(w) | tokens.word_tokens(w, tokens.Kind.AROUND),
        )
        self.places = list(gazetteer.load())
        self.place_ids = pa.array([place.id for place in self.places])
        self.place_names = pa.array([place.name_fi for place in self.places])

    @property
    def vocabulary(self) -> set[str]:
        pools = (*self.given, *self.fathers, self.surnames, self.titles, self.villages)
        return set().union(*(pool.vocabulary for pool in pools))

    def of_parish(
        self, plans: Sequence[Plan], first_id: int, first_book: int, first_opening: int
    ) -> pa.Table:
        """Ids, books and openings are numbered on from those given."""
        rng, parish = self.rng, plans[0].parish.id
        sizes = np.array([plan.size for plan in plans])
        size = sizes.sum()
        book = np.repeat(np.arange(len(plans)), sizes)
        position = np.arange(size) - (np.cumsum(sizes) - sizes)[book]
        openings = -(-sizes // RECORDS_AN_OPENING)
        first, last = np.array([(plan.first_year, plan.last_year) for plan in plans])[book].T
        year = first + position * (last - first + 1) // sizes[book]
        row, ids = position % RECORDS_AN_OPENING, first_id + np.arange(size)
        female, age = rng.random(size) < 0.52, rng.gamma(4, 6.5, size).astype(int).clip(0, 95)
        no_year, no_count, no_birth = (rng.random(size) < share for share in (0.04, 0.05, 0.45))
        males, females = ~female + rng.poisson(0.25, size), female + rng.poisson(0.25, size)
        place, km = self._places(parish, size)
        unlinked = rng.random(size) < 0.15

        def sometimes(values: Any, share: float) -> pa.Array:
            return pa.array(values, mask=rng.random(size) >= share)

        columns = self._names(parish, female, first_id) | {
            "id": ids,
            "book_id": first_book + book,
            "opening_id": first_opening
            + (np.cumsum(openings) - openings)[book]
            + position // RECORDS_AN_OPENING,
            "parish_id": parish,
            "position": position,
            "side": np.where(row < 16, "left", "right"),
            "table": row // 16,
            "row": row % 16,
            "boxes": joined("[[120,", 300 + row % 16 * 90, ",1900,", 390 + row % 16 * 90, "]]"),
            "number": sometimes(position % 200 + 1, 0.8),
            "year": pa.array(year, mask=no_year),
            "month": sometimes(rng.choice([*range(1, 13), 10, 11, 11], size), 0.8),
            "day": sometimes(rng.integers(1, 29, size), 0.75),
            "latest_year": np.where(no_year, last, year),
            "direction": np.where(rng.random(size) < 0.03, "", np.where(row < 16, "in", "out")),
            "sex": np.where(female, "female", "male"),
            "males": pa.array(males, mask=no_count),
            "females": pa.array(females, mask=no_count),
            "persons": np.where(no_count, 1, males + females),
            "place_text": pc.if_else(rng.random(size) < 0.4 * unlinked, "", self.place_names.take(place)),
            "place_id": self.place_ids.take(pa.array(place, mask=unlinked)),
            "place_confidence": pa.array(rng.integers(50, 101, size) / 100, mask=unlinked),
            "distance_km": pa.array(km, mask=unlinked | np.isnan(km)),
            "birth_year": pa.array(year - age, mask=no_birth),
            "birth_month": pa.array(rng.integers(1, 13, size), mask=no_birth),
            "birth_day": pa.array(rng.integers(1, 29, size), mask=no_birth),
            "age": pa.array(age, mask=no_birth | no_year),
            "birth_place_id": self.place_ids.take(sometimes(rng.permutation(place), 0.2)),
            "communion_page": joined(rng.integers(1, 900, size)),
            "household": pa.array(ids - 1, mask=(row % 4 != 1) | (rng.random(size) < 0.5)),
            "duplicate": (rng.random(len(plans)) < 0.1)[book],
            "cells": CELLS,
            "inferred": np.where(no_count, '{"persons":"no_count"}', "{}"),
        }
        columns["written"] = joined(
            '{"number":"',
            position % 200 + 1,
            '","name":"',
            columns["name_text"],
            '","place":"',
            columns["place_text"],
            '"}',
        )
        return pa.table({k: pa.repeat(v, size) if isinstance(v, str) else v for k, v in columns.items()})

    def _names(self, parish: str, female: np.ndarray, local_shift: int) -> dict[str, pa.Array]:
        rng, size = self.rng, len(female)

        def pick(pool: Pool, present: float, true: np.ndarray | None = None) -> list[pa.Array]:
            chosen = pool.as_read(rng, pool.draw(rng, size) if true is None else true, present)
            return [column.take(chosen) for column in (pool.text, pool.tokens, pool.placed)]

        def by_sex(pools: list[Pool], present: float) -> list[pa.Array]:
            men, women = (pick(pool, present) for pool in pools)
            return [pc.if_else(female, hers, his) for his, hers in zip(men, women, strict=True)]

        def spaced(*parts: pa.Array) -> pa.Array:
            return pc.binary_join(
                pc.ascii_split_whitespace(pc.ascii_trim_whitespace(joined(*parts, between=" "))), " "
            )

        local = (local_shift + rng.geometric(1 / 60, size)) % words.SURNAMES
        family = np.where(rng.random(size) < LOCAL_SURNAME_SHARE, local, self.surnames.draw(rng, size))
        title, first, second = pick(self.titles, 0.7), by_sex(self.given, 1), by_sex(self.given, 0.4)
        father, surname = by_sex(self.fathers, 0.6), pick(self.surnames, 0.8, family)
        village = pick(self.villages, 0.4, (local_shift + rng.geometric(1 / 15, size)) % words.VILLAGES)
        given = spaced(first[0], second[0])
        parts = (title, first, second, father, surname)
        return {
            "name_text": spaced(*(part[0] for part in parts)),
            "title": title[0],
            "given_names": given,
            "patronymic": father[0],
            "surname": surname[0],
            "village": village[0],
            "words": joined(
                tokens.quote(tokens.PARISH + parish), village[1], *(part[1] for part in parts), between=" "
            ),
            "own_words": joined(village[2], *(part[2] for part in parts), between=" "),
            "name_order": pa.array(map(name_order, surname[0].to_pylist(), given.to_pylist())),
        }

    def _places(self, parish: str, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Near places and towns draw the most."""
        known = distances({(parish, place.id) for place in self.places})
        km = np.array([known.get((parish, place.id), np.nan) for place in self.places])
        pull = np.array([(8 if place.kind == "town" else 1) * (place.id != parish) for place in self.places])
        weights = pull / (np.nan_to_num(km, nan=200) + 10) ** 2.2
        chosen = self.rng.choice(len(km), size, p=weights / weights.sum())
        return chosen, km[chosen]
