"""What the tests of honest figures share."""

from dataclasses import replace

import numpy as np

from core.evaluate.assessment import assess, cross_validated
from core.evaluate.scores import Scores
from core.evaluate.validation import Validation
from core.model.specifying import specify
from core.table.cases import Cases, Weighting
from core.table.sample_design import SampleDesign
from core.table.table import Table
from tests.support import simulated

FREQUENCIES, SAMPLING = Weighting("frequency", "w"), Weighting("sampling", "w")


def assessed(data, formula="y ~ a + b + g", split=None, **fields):
    table = data if isinstance(data, Table) else Table.from_frame(data)
    return assess(table, replace(specify(table, formula)[0], **fields), split)


def folded(assessment, **settings):
    return cross_validated(assessment, Validation(**settings))


def weighted(seed, rows=120):
    return simulated(seed, rows).assign(w=np.random.default_rng(seed).integers(1, 5, rows))


def repeated(frame):
    return frame.loc[frame.index.repeat(frame.w)]


def scores_of(outcome, probability, weight=None, **fields):
    design = SampleDesign(None if weight is None else "sampling")
    weight = np.ones(len(outcome)) if weight is None else weight
    cases = Cases(np.arange(len(outcome)), np.asarray(outcome, np.int8), weight, ("0", "1"), design)
    return Scores(cases, np.asarray(probability, float), **fields)
