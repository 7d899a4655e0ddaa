"""A small study, and a model of it for every method and option."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.design.groups import GroupTerm
from core.design.terms import PartName, Variable
from core.evaluate.assessment import assess
from core.model.editing import usual_errors, with_method
from core.model.imputation_spec import Imputation
from core.model.methods import METHODS
from core.model.spec import Spec
from core.search.searching import run_search, search_in
from core.table.cases import Weighting
from core.table.subset import Condition, Subset
from core.workspace.workspace import Workspace
from tests.contracts import toys
from tests.support import simulated
from tests.workspace.support import assessed

TERMS = tuple((Variable(name),) for name in "abg")
ENTERED = (((), -0.4), ((PartName(Variable("a")),), 0.8))
# What each option changes in a specification.
CHANGES = {
    "frequency": {"weighting": Weighting("frequency", "k")},
    "sampling": {"weighting": Weighting("sampling", "w")},
    "trials": {"weighting": Weighting("trials", "k"), "outcome": "events", "event": "yes"},
    "groups": {"cluster": "site"},
    **{kind: {"groups": GroupTerm(kind, "site")} for kind in ("matched", "random_intercept")},
    "subset": {"subset": Subset((Condition("w", ">", ("0.7",)),))},
    "imputation": {"imputation": Imputation(3)},  # with gaps in test_imputation.py
    "prevalence": {"prevalence": 0.1},
    "penalty": {"penalty": 0.02},
    "coefficients": {"coefficients": ENTERED},
    "profile": {"intervals": "profile"},
    **{errors: {"errors": errors} for errors in ("HC0", "HC1", "HC3")},
}
with toys.installed():
    EVERY = dict(METHODS)
ACCEPTED = [
    (name, option) for name in EVERY for option in (None, *CHANGES) if option in (None, *EVERY[name].accepts)
]
# Whatever takes sampling weights and clusters takes a whole survey, and a domain of it.
SURVEY = CHANGES["sampling"] | CHANGES["subset"] | {"cluster": "site", "strata": "k"}
ACCEPTED += [(name, "survey") for name in EVERY if {"sampling", "groups"} <= EVERY[name].accepts]


def study():
    random, frame = np.random.default_rng(4), simulated(4, 150)
    k = random.integers(1, 4, 150)
    return frame.assign(
        grade=frame.y + (random.random(150) < 0.4),
        k=k,
        events=random.binomial(k, 0.25 + 0.4 * frame.y),
        w=random.uniform(0.5, 2, 150).round(2),
        site=random.integers(0, 40, 150),
    )


def spec_of(name, option):
    outcome, levels = ("y", ["0", "1"]) if EVERY[name].single_score else ("grade", ["0", "1", "2"])
    spec = with_method(Spec(outcome, "1", TERMS), name, levels, "1")
    spec = replace(
        spec, **(CHANGES.get(EVERY[name].group_kind, {}) | (CHANGES | {"survey": SURVEY}).get(option, {}))
    )
    return spec if "errors" in CHANGES.get(option, {}) else replace(spec, errors=usual_errors(spec))


@dataclass(frozen=True)
class Example:
    folder: object
    workspace: Workspace

    @cached_property
    def assessment(self):
        return assessed(self.workspace)

    @property
    def model(self):
        return self.assessment.model

    def refit(self, spec):
        return assess(self.workspace.table, spec).model


def searched(model):
    criterion = "p" if model.spec.sample_design.complications else "aic"
    return run_search(model.table, model.spec, search_in(model.spec, "backward", criterion), model.cases)
