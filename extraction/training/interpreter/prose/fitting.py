"""Fits the model of a page's lines. No real page of free text can be had, so all are synthetic."""

from random import Random

import numpy as np

from extraction.pipeline.interpretation.places.spellings import spellings_of
from extraction.pipeline.interpretation.prose.line_features import FEATURES, line_features
from extraction.pipeline.interpretation.prose.line_kinds import STATES
from extraction.pipeline.interpretation.prose.sheets import sheet_of
from extraction.pipeline.interpretation.sequence_model import SequenceModel
from extraction.training.interpreter.prose.pages import Scribe
from extraction.training.interpreter.tables.fitting import Example, fit_model
from records.domain.cells import OpeningCells
from records.domain.gazetteer import load

VIEWS = ("own", "previous", "next", "mean")


def fit_lines(pages: int) -> SequenceModel:
    rng, spellings, examples = Random(0), spellings_of(load()), []
    for _ in range(pages):
        page = Scribe(rng).page()
        sheet = sheet_of(OpeningCells("", (page.table,)), 0, 0, page.roles)
        states = np.array([STATES.index(state) for state in page.states])
        examples.append(Example(FEATURES, line_features(sheet, sheet.rows, spellings), states))
    return fit_model(examples, VIEWS, [" ".join(map(str, state)) for state in STATES])
