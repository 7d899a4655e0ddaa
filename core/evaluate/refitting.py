"""Learning a model again on part of its cases, and scoring others with it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, TypeVar

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, Notice, Telling, named
from ..jobs import Progress, stage, unwatched
from ..model.fitted import Model
from ..model.fitting import fit_model
from ..numerics.factored import linear_predictors
from ..search.relearn import relearn
from ..table.cases import Cases
from ..table.rounding import is_small
from .scores import probabilities

Item = TypeVar("Item")

_BATCH_CELLS = 10_000_000  # of the weights, or the information matrices, of fits made together
_MOST_TOGETHER = 125


@dataclass(frozen=True, eq=False)
class Resample:
    """A fold or a bootstrap draw."""

    individuals: Ints | Floats  # how many of each of the model's cases to learn from
    scored: Ints  # positions of the cases to score


@dataclass(frozen=True)
class RefitIssue:
    """What went wrong in one resample's fit."""

    kind: Literal["separated", "lacked_level", "failed"]
    columns: tuple[str, ...] = ()
    reason: str = ""
    rows: int = 0


@dataclass(frozen=True, eq=False)
class Rescored:
    """The probabilities from a model that was fitted again to one resample."""

    resample: Resample
    probability: Floats  # of every case asked for, whatever the issues
    issues: tuple[RefitIssue, ...] = ()


def rescored(
    model: Model, resamples: Iterable[Resample], count: int, progress: Progress
) -> Iterator[Rescored]:
    """`count` is the number of resamples."""
    (model.in_place_of or model.method).require("resampling")
    cells = max(len(model.cases), len(model.estimate.params) ** 2)
    size = min(max(_BATCH_CELLS // cells, 1), _MOST_TOGETHER) if shares_its_matrix(model) else 1
    done = 0
    for batch in batches(resamples, size):
        quick = _together(model, batch) if shares_its_matrix(model) else [None]
        for resample, found in zip(batch, quick, strict=True):
            progress(done / count)
            yield found or full_refit(model, resample, stage(progress, done, count))
            done += 1
    progress(1)


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def weights_of(cases: Cases, resamples: list[Resample]) -> Floats:
    """Shape (resamples, cases)."""
    return cases.weight_of(np.array([resample.individuals for resample in resamples], float))


def shares_its_matrix(model: Model) -> bool:
    """Whether the method can refit in batches, and its coefficients are all that is learnt from the rows."""
    spec = model.spec
    return (
        model.method.reweighted is not None
        and not (model.in_place_of or spec.search or model.learnt or spec.prevalence or model.is_pooled)
        and all(variable.transform != "ns" for variable in model.design.codings)
    )


def _together(model: Model, batch: list[Resample]) -> list[Rescored | None]:
    """The fast way. None for a resample that needs the plain one."""
    matrix, weights = model.problem.working, weights_of(model.cases, batch)
    assert model.method.reweighted
    params = model.method.reweighted(matrix, model.problem.events, weights, model.estimate.params)
    lengths = [len(resample.scored) for resample in batch]
    scored = np.concatenate([resample.scored for resample in batch])
    linear = linear_predictors(matrix, scored, params, lengths)
    parts = np.split(model.probability(linear), np.cumsum(lengths)[:-1])
    return [None if np.isnan(params[at, 0]) else Rescored(batch[at], part) for at, part in enumerate(parts)]


def full_refit(model: Model, resample: Resample, progress: Progress = unwatched) -> Rescored:
    """The plain way, which learns everything again: search, penalty, knots and fills."""
    training = _drawn(model.cases, resample.individuals)
    scored = model.cases.where(np.bincount(resample.scored, minlength=len(model.cases)) > 0)
    try:
        probability, issues = _probabilities(_relearn(model, training, progress), training, scored)
    except InputError as error:
        shares = training.class_totals / training.class_totals.sum()
        guess = (model.spec.prevalence or shares[1]) if model.method.single_score else shares
        probability = np.full((len(scored), *np.shape(guess)), guess)
        issues = [RefitIssue("failed", reason=str(error))]
    return Rescored(resample, probability, tuple(issues))


def _drawn(cases: Cases, individuals: Ints | Floats) -> Cases:
    """Where the likelihood knows of groups, one that is drawn twice is two groups, not one twice as large."""
    copies, codes = individuals // cases.individuals, cases.units.codes
    if not cases.sample_design.groups_modelled or codes is None or copies.max() < 2:
        return cases.holding(individuals)
    copy, at = np.nonzero(np.arange(copies.max())[:, None] < copies)
    return replace(cases.take(at), group=copy * cases.units.count + codes[at])


def _relearn(model: Model, training: Cases, progress: Progress) -> Model:
    try:
        return relearn(model.table, model.spec, training, progress)
    except InputError:
        if not model.spec.references:
            raise
    # The chosen reference level may be the one that these rows lack.
    return relearn(model.table, replace(model.spec, references=()), training, progress)


def _probabilities(fitted: Model, training: Cases, scored: Cases) -> tuple[Floats, list[RefitIssue]]:
    issues = [RefitIssue("separated", n.columns) for n in fitted.notices if n.code == "separation"]
    frame = fitted.as_observed(scored)
    probability = probabilities(fitted, frame)
    unseen = ~fitted.design.usable(frame)
    if unseen.any():
        codings = fitted.design.codings.items()
        columns = {v.column: None for v, coding in codings if not coding.usable(frame[v.column]).all()}
        terms = tuple(term for term in fitted.spec.terms if not any(v.column in columns for v in term))
        reduced = fit_model(
            fitted.table, replace(fitted.spec, terms=terms, search=None), training, is_refit=True
        )
        probability[unseen] = probabilities(reduced, reduced.as_observed(scored.where(unseen)))
        issues.append(RefitIssue("lacked_level", tuple(columns), rows=int(unseen.sum())))
    return probability, issues


def issue_counts(issues: Iterable[RefitIssue]) -> dict[str, int]:
    """How many there are of each kind, zeros included."""
    counts = Counter(issue.kind for issue in issues)
    return {str(kind): counts[kind] for kind in ("separated", "lacked_level", "failed")}


def issue_notices(issues: Iterable[RefitIssue], total: int, noun: str) -> Iterator[Notice]:
    """`noun` is "fold" or "draw"."""
    by_kind: dict[str, list[RefitIssue]] = {}
    for issue in issues:
        by_kind.setdefault(issue.kind, []).append(issue)
    for kind, found in by_kind.items():
        columns = tuple(dict.fromkeys(name for issue in found for name in issue.columns))
        rows = sum(issue.rows for issue in found)
        some = f"some rows ({rows:,} in all)"
        what = {
            "separated": f"the outcome was separated by {named(columns)}, so Firth's method was used",
            "lacked_level": Telling.of(some, "some rows" if is_small(rows) else some)
            + f" had a new level or no value in {named(columns, last='or')}, "
            "so they were scored by the model without that column",
            "failed": "the model could not be fitted, so rows were scored by the outcome's rate alone"
            + Telling.of(f". The first reason: {found[0].reason.removesuffix('.')}", ""),
        }[kind]
        message = f"In {len(found):,} of {total:,} validation {noun}s " + what + "."
        yield Notice(f"{noun}s_{kind}", message, columns, serious=kind == "failed")
