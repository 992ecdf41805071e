from dataclasses import replace
from random import Random

import numpy as np
import pytest

from extraction.pipeline.interpretation.columns import roles
from extraction.pipeline.interpretation.entries import row_kinds
from extraction.pipeline.interpretation.sequence_model import SequenceModel
from extraction.training.interpreter.labels import LabelledTable
from extraction.training.interpreter.tables.examples import known_sheets
from extraction.training.interpreter.tables.fitting import Example, fit_model
from extraction.training.interpreter.tables.misreading import Misreader
from extraction.training.interpreter.tables.models import Models, TableFitting
from extraction.training.interpreter.tables.scores import TableScores
from extraction.training.interpreter.tables.synthetic import synthetic_tables
from records.domain.roles import Role
from tests.support.tables import PIELAVESI, PLAIN, opening

ROLES = ("number", "date", "name", "place", "males", "females")
LABELLED = LabelledTable(opening(PLAIN), PIELAVESI, 0, "", ROLES, ())


@pytest.fixture(scope="module")
def synthetic():
    rng = Random(-7)
    tables = synthetic_tables(25, rng)
    return [
        known for table in tables for known in known_sheets(Misreader(rng).opening(table.opening), [table])
    ]


def test_the_shipped_weights_are_for_todays_features_and_states(synthetic):
    columns, rows = roles.shipped_model(), row_kinds.shipped_model()
    assert tuple(columns.features) == synthetic[0].column_example().features
    assert tuple(rows.features) == synthetic[0].row_example().features
    assert (columns.states, rows.states) == (list(Role), list(row_kinds.RowKind))


def test_the_shipped_models_are_right_on_new_synthetic_tables(synthetic):
    scores = TableScores()
    for known in synthetic:
        scores.add(known, Models(roles.shipped_model(), row_kinds.shipped_model()))
    assert np.mean([right for _, right in scores.columns]) > 0.88
    assert np.mean([right for _, right in scores.rows]) > 0.93


def test_fitting_learns_from_neighbours_and_gives_honest_probabilities(tmp_path):
    rng = np.random.default_rng(0)

    def example():
        """An item's state is the feature of the one before, but for one time in five."""
        values = rng.integers(0, 2, (6, 1))
        return Example(["bit"], values.astype(np.float32), np.append(0, values[:-1]) ^ (rng.random(6) < 0.2))

    fit_model([example() for _ in range(1000)], ["own", "previous"], ["a", "b"]).save(tmp_path / "model.npz")
    (chances,) = SequenceModel.load(tmp_path / "model.npz").probabilities([np.array([[1.0], [0.0], [0.0]])])
    assert chances[:, 1] == pytest.approx([0.2, 0.8, 0.2], abs=0.07)


def test_a_parish_teaches_the_columns_unless_it_is_held_out():
    odd = replace(LABELLED, roles=(*ROLES[:3], "notes", *ROLES[4:]))
    fitting = TableFitting([odd], synthetic=40)
    (known,) = known_sheets(odd.opening, [odd])
    taught, untaught = (
        fitting.fit(without).columns.probabilities([known.column_example().values])[0][3]
        for without in ((), ["pielavesi"])
    )
    notes = list(Role).index(Role.NOTES)
    assert taught[notes] > 2 * untaught[notes]
