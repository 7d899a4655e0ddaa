"""Fits and compares models, each given as a formula and its options."""

from core.compare.comparison import compare
from core.evaluate.assessment import assess
from core.model.specifying import specify


def compared(data, *models, split=None):
    specs = (specify(data, formula, **options)[0] for formula, options in models)
    return compare({f"M{at}": assess(data, spec, split) for at, spec in enumerate(specs)})
