"""Type II tests: each term against the model that has every term not containing it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..design.terms import Term
from ..errors import InputError
from ..jobs import Progress, unwatched
from ..model.fitted import Model
from ..model.nested import Terms, submodels
from ..model.profile import likelihood_of
from ..model.significance import (
    Test,
    chi_square,
    coefficients_of,
    likelihood_ratio,
    uses_wald,
    wald_name,
    wald_test,
)
from ..numerics.profile import highest


@dataclass(frozen=True, eq=False)
class TermTests:
    model: Model
    name: str  # of the kind of test
    tests: dict[Term, Test]


def term_tests(model: Model, progress: Progress = unwatched) -> TermTests:
    if model.why_no_errors:
        raise InputError(model.why_no_errors)
    if model.method.term_test is None:
        raise InputError(model.method.sentence("has no tests of whole terms"))
    terms = model.spec.terms
    relatives = {term: tuple(other for other in terms if set(term) < set(other)) for term in terms}
    tests: Iterator[Test]
    if uses_wald(model):
        name, tests = wald_name(model), (wald_test(model, term, relatives[term]) for term in terms)
    elif model.method.term_test == "profile":
        name = "Penalised likelihood-ratio" if model.method.penalised else "Likelihood-ratio"
        tests = _penalised_ratios(model, relatives, progress)
    else:
        name, tests = "Likelihood-ratio", _ratios(model, relatives, progress)
    return TermTests(model, name, dict(zip(terms, tests, strict=True)))


def _ratios(model: Model, relatives: dict[Term, Terms], progress: Progress) -> Iterator[Test]:
    def without(*gone: Term) -> Terms:
        return tuple(term for term in model.spec.terms if term not in gone)

    pairs = [(without(*others), without(term, *others)) for term, others in relatives.items()]
    wanted = list(dict.fromkeys(terms for pair in pairs for terms in pair))
    family = submodels(model.table, model.problem, model.frame_of(model.cases))
    fits = dict(zip(wanted, family.fit(wanted, family.fit([without()])[0], progress), strict=True))
    return (likelihood_ratio(fits[larger], fits[smaller]) for larger, smaller in pairs)


def _penalised_ratios(model: Model, relatives: dict[Term, Terms], progress: Progress) -> Iterator[Test]:
    """Under the whole model's penalty, as R's logistf does, so that one coefficient keeps its p."""
    for at, (term, others) in enumerate(relatives.items()):
        progress(at / len(relatives))
        larger, few = _top_without(model, others)
        smaller, many = _top_without(model, (term, *others))
        yield chi_square(2 * (larger - smaller), many - few)


def _top_without(model: Model, terms: Terms) -> tuple[float, int]:
    """The best penalised likelihood with the terms' coefficients held at zero, and how many those are."""
    held = coefficients_of(model, terms)
    whitening = np.linalg.cholesky(model.estimate.covariance)
    free = whitening @ np.linalg.qr((held @ whitening).T, mode="complete").Q[:, len(held) :]
    # From zero, since a separated fit can be very far from where the rest now belongs.
    start = np.zeros(len(whitening)) if len(held) else model.estimate.params
    objective, higher = likelihood_of(model.problem, model.estimate)
    return highest(objective, start, free, higher if len(held) else None).log_likelihood, len(held)
