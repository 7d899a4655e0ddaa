"""Models side by side on the rows they share."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from ..errors import InputError, Notice, counted, named
from ..evaluate.assessment import Assessment
from ..evaluate.scores import shared_cases
from ..model.fitted import Model
from ..model.fitting import fit_model
from ..model.measures import surrogate_r2


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    assessment: Assessment  # on the common rows
    measures: dict[str, float]  # the model's own, with delta_aic, delta_bic and akaike_weight
    unranked: str  # why it has no delta AIC; empty when it has one

    @property
    def model(self) -> Model:
        return self.assessment.model


@dataclass(frozen=True)
class Pair:
    """`first` and `second` count from 0. The test is NaN unless one model is nested in the other."""

    first: int
    second: int
    larger: int | None = None
    lr_statistic: float = np.nan
    lr_df: float = np.nan
    lr_p: float = np.nan


@dataclass(frozen=True, eq=False)
class Comparison:
    entries: tuple[Entry, ...]
    pairs: tuple[Pair, ...]
    notices: tuple[Notice, ...]

    @cached_property
    def ranked(self) -> list[Entry]:
        """By AIC, the best first."""
        return sorted((e for e in self.entries if not e.unranked), key=lambda e: e.measures["aic"])

    @property
    def n(self) -> int:
        return self.entries[0].model.n


def compare(assessments: Mapping[str, Assessment]) -> Comparison:
    """Where the models' rows differ they are refitted on the common ones; the originals stay."""
    outcomes = dict.fromkeys(a.model.spec.outcome for a in assessments.values())
    if len(outcomes) > 1:
        raise InputError(f"Models of different outcomes ({named(outcomes)}) cannot be compared.")
    originals = list(assessments.values())
    common = _on_common_rows(originals)
    models = [assessment.model for assessment in common]
    pairs = tuple(_pair(models, *places) for places in itertools.combinations(range(len(models)), 2))
    reasons = [_why_unranked(model) for model in models]
    measures = [
        model.measures | ranking | _shared_surrogate(models, pairs, at)
        for at, (model, ranking) in enumerate(zip(models, _rankings(models, reasons), strict=True))
    ]
    entries = tuple(map(Entry, assessments, common, measures, reasons))
    return Comparison(entries, pairs, (*_common_rows_notices(originals, common), *_model_notices(entries)))


def _on_common_rows(assessments: list[Assessment]) -> list[Assessment]:
    shared = shared_cases([assessment.model.cases for assessment in assessments])
    if not shared[0].any():
        raise InputError(
            "These models have no row in common: each row lacks a column that one of them needs."
        )
    refitted = [
        a
        if keep.all()
        else replace(a, model=fit_model(a.model.table, a.model.spec, a.model.cases.where(keep)))
        for a, keep in zip(assessments, shared, strict=True)
    ]
    scored = [a.test.cases for a in refitted if a.test is not None]
    if not scored or all(keep.all() for keep in shared_cases(scored)):
        return refitted
    return [
        replace(a, held_out=cases.where(keep))
        for a, cases, keep in zip(refitted, scored, shared_cases(scored), strict=True)
    ]


def _why_unranked(model: Model) -> str:
    if model.method.likelihood == "normal":
        return "a linear model's AIC is on another scale"
    if model.estimate.separated_completely:
        return "it separates the outcome completely, so it would win any comparison"
    return ""


def _rankings(models: list[Model], reasons: list[str]) -> list[dict[str, float]]:
    deltas = {}
    for criterion in ("aic", "bic"):
        values = np.array(
            [np.nan if why else m.measures[criterion] for m, why in zip(models, reasons, strict=True)]
        )
        deltas[f"delta_{criterion}"] = values - np.fmin.reduce(values)
    support = np.exp(-deltas["delta_aic"] / 2)
    deltas["akaike_weight"] = support / (np.nansum(support) or np.nan)
    return [{name: float(values[at]) for name, values in deltas.items()} for at in range(len(models))]


def _pair(models: list[Model], first: int, second: int) -> Pair:
    small, large = sorted((first, second), key=lambda at: len(models[at].estimate.params))
    df = len(models[large].estimate.params) - len(models[small].estimate.params)
    if not df or not _is_nested(models[small], models[large]):
        return Pair(first, second)
    statistic = max(2 * (models[large].estimate.log_likelihood - models[small].estimate.log_likelihood), 0.0)
    return Pair(first, second, large, statistic, df, float(chdtrc(df, statistic)))


def _is_nested(small: Model, large: Model) -> bool:
    """Judged by the columns, not their names: x is nested in poly(x, 2) and in factor(x)."""
    if (small.method.likelihood, small.method.scale) != (large.method.likelihood, large.method.scale):
        return False
    outer = large.problem.matrix
    # If one random blend of the smaller model's columns lies in the larger's span, they all do.
    blend = small.problem.matrix @ np.random.default_rng(0).uniform(1, 2, small.problem.matrix.shape[1])
    products = outer.T @ outer
    for _ in range(2):
        blend = blend - outer @ np.linalg.solve(products, outer.T @ blend)
    return bool(np.abs(blend).max() < 1e-6)


def _shared_surrogate(models: list[Model], pairs: tuple[Pair, ...], at: int) -> dict[str, float]:
    """Nested models share the fullest one's latent draws, so that their R² rise with their terms."""
    fuller = [models[p.larger] for p in pairs if at in (p.first, p.second) and p.larger not in (None, at)]
    if not fuller or "r2_surrogate" not in models[at].measures:
        return {}
    fullest = max(fuller, key=lambda model: len(model.estimate.params))
    return {"r2_surrogate": surrogate_r2(models[at].problem, fullest.sample_linear, fullest.method)}


def _common_rows_notices(originals: list[Assessment], common: list[Assessment]) -> Iterator[Notice]:
    if any(before.model is not after.model for before, after in zip(originals, common, strict=True)):
        yield Notice(
            "common_rows",
            f"Missing cells give these models different rows, so they are refitted here on the "
            f"{counted(common[0].model.n, 'row')} they share. Their figures can differ from those "
            "of each model alone.",
        )
    elif (test := common[0].test) and any(b is not a for b, a in zip(originals, common, strict=True)):
        yield Notice(
            "common_rows",
            f"Test figures are from the {counted(test.cases.size, 'test row')} that every model can score.",
        )


def _model_notices(entries: tuple[Entry, ...]) -> Iterator[Notice]:
    names: dict[Notice, list[str]] = {}
    for entry in entries:
        for notice in entry.assessment.notices:
            names.setdefault(notice, []).append(entry.name)
    for notice, concerned in names.items():
        everyone = len(concerned) == len(entries)
        yield notice if everyone else replace(notice, message=f"{named(concerned)}: {notice.message}")
