"""Type II tests: each term against the model that has every term not containing it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ..design.terms import Term
from ..errors import InputError
from ..jobs import Progress, unwatched
from ..model.fitted import Model
from ..model.nested import Submodel, Terms, submodels
from ..model.uncertainty.profile import profile_ratio
from ..model.uncertainty.significance import (
    Test,
    chi_square,
    coefficients_of,
    likelihood_ratio,
    uses_wald,
    wald_chi_square,
    wald_name,
    wald_test_together,
    with_bartlett,
)

# The ranking and the table of terms mostly need the same refits.
_SUBMODELS: WeakKeyDictionary[Model, dict[Terms, Submodel]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class TermTests:
    model: Model
    name: str  # of the kind of test
    tests: dict[Term, Test]
    wald: dict[Term, Test]  # the χ² of the same hypotheses; empty where the method has none

    @property
    def is_f(self) -> bool:
        return uses_wald(self.model) and math.isfinite(self.model.estimate.df)


def term_tests(model: Model, progress: Progress = unwatched) -> TermTests:
    terms = model.spec.terms
    name, tests = group_tests(model, [(term,) for term in terms], progress)
    wald = {
        term: wald_chi_square(model, [term], _relatives(model, (term,)))
        for term in terms
        if "wald" in model.method.accepts and model.has_errors
    }
    return TermTests(model, name, dict(zip(terms, tests, strict=True)), wald)


def _relatives(model: Model, group: Terms) -> Terms:
    """The other terms that contain one of these."""
    return tuple(o for o in model.spec.terms if o not in group and any(set(t) < set(o) for t in group))


def why_no_term_tests(model: Model) -> str:
    lacking = "" if model.method.term_test else model.method.sentence("has no tests of whole terms")
    if model.spec.binned and model.method.term_test == "likelihood-ratio" and not model.spec.robust:
        return ""  # its df count what the bins learnt
    return model.why_no_errors or lacking


def group_tests(
    model: Model, groups: Sequence[Terms], progress: Progress, absent: Terms = ()
) -> tuple[str, list[Test]]:
    """The kind of test, and one test of each group's terms together. No model has the `absent` terms."""
    if why := why_no_term_tests(model):
        raise InputError(why)
    relatives = {
        group: tuple(dict.fromkeys([*_relatives(model, group), *(one for one in absent if one not in group)]))
        for group in groups
    }
    tests: Iterator[Test]
    if uses_wald(model):
        name, tests = wald_name(model), (wald_test_together(model, *pair) for pair in relatives.items())
    elif model.method.term_test == "profile":
        name = "Penalised likelihood-ratio" if model.method.penalised else "Likelihood-ratio"
        tests = _penalised_ratios(model, relatives, progress)
    else:
        name, tests = "Likelihood-ratio", _ratios(model, relatives, progress)
    return name, list(tests)


def _ratios(model: Model, relatives: dict[Terms, Terms], progress: Progress) -> Iterator[Test]:
    def without(*gone: Term) -> Terms:
        return tuple(term for term in model.spec.terms if term not in gone)

    pairs = [(without(*others), without(*group, *others)) for group, others in relatives.items()]
    fits = _SUBMODELS.setdefault(model, {})
    if wanted := list(dict.fromkeys(terms for pair in pairs for terms in pair if terms not in fits)):
        family = submodels(model.table, model.problem, model.frame_of(model.cases))
        fits.update(zip(wanted, family.fit(wanted, _as_submodel(model), progress), strict=True))
    for group, (larger, smaller) in zip(relatives, pairs, strict=True):
        yield with_bartlett(likelihood_ratio(fits[larger], fits[smaller]), model, group)


def _as_submodel(model: Model) -> Submodel:
    """For the refits to start from, where the method fits them together."""
    best = model.estimate
    params = best.params if model.method.maxima else None
    return Submodel(
        model.spec.terms, best.log_likelihood, len(best.params), best.separated_completely, params
    )


def _penalised_ratios(model: Model, relatives: dict[Terms, Terms], progress: Progress) -> Iterator[Test]:
    """Under the whole model's penalty, as R's logistf does, so that one coefficient keeps its p."""
    for at, (group, others) in enumerate(relatives.items()):
        progress(at / len(relatives))
        few, many = coefficients_of(model, others), coefficients_of(model, (*group, *others))
        yield chi_square(profile_ratio(model.problem, model.estimate, many, few), len(many) - len(few))
