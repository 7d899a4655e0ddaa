"""Models side by side on the rows they share."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from ..arrays import Flags
from ..errors import InputError, Notice, counted, named, quoted
from ..evaluate.assessment import Assessment, attributed, cross_validated
from ..evaluate.validation import Validation
from ..jobs import Progress, stage, unwatched
from ..lazy import cached_property
from ..model.fitted import Model
from ..model.fitting import fit_model
from ..model.imputing import sharing
from ..model.measures import surrogate_r2
from ..table.cases import Cases
from .pairs import ModelPair, tested_pair


@dataclass(frozen=True, eq=False)
class ComparedModel:
    """One model's figures in a comparison."""

    name: str
    assessment: Assessment  # on the rows it shares with the models of its subset and weighting
    measures: dict[str, float]  # the model's own, with delta_aic, delta_bic and akaike_weight
    unranked: str  # why it has no delta AIC; empty when it has one
    apart: bool  # it has another subset or weighting than the main models

    @property
    def model(self) -> Model:
        return self.assessment.model


@dataclass(frozen=True, eq=False)
class Comparison:
    entries: tuple[ComparedModel, ...]
    pairs: tuple[ModelPair, ...]
    row_notices: tuple[Notice, ...]

    @cached_property
    def ranked(self) -> list[ComparedModel]:
        """By AIC, the best first."""
        return sorted((e for e in self.entries if not e.unranked), key=lambda e: e.measures["aic"])

    @property
    def n(self) -> int:
        return next(entry.model.n for entry in self.entries if not entry.apart)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        return (
            *self.row_notices,
            *attributed({entry.name: entry.assessment.notices for entry in self.entries}),
        )

    def reassessed(self, assessments: Iterable[Assessment]) -> "Comparison":
        """With the same fits, now cross-validated."""
        entries = (replace(e, assessment=a) for e, a in zip(self.entries, assessments, strict=True))
        return replace(self, entries=tuple(entries))

    def cross_validated(self, validation: Validation, progress: Progress = unwatched) -> "Comparison":
        return self.reassessed(
            cross_validated(entry.assessment, validation, stage(progress, at, len(self.entries)))
            for at, entry in enumerate(self.entries)
        )


def compare(assessments: Mapping[str, Assessment]) -> Comparison:
    """Models of one subset and weighting are refitted on their common rows; the originals stay."""
    outcomes = dict.fromkeys(a.model.spec.outcome for a in assessments.values())
    if len(outcomes) > 1:
        raise InputError(f"Models of different outcomes ({named(outcomes)}) cannot be compared.")
    common, notices = list(assessments.values()), list[Notice]()
    groups = _groups([assessment.model for assessment in common])
    for group in groups:
        who = "these models" if len(groups) == 1 else named(list(assessments)[at] for at in group)
        originals = _with_shared_imputations([common[at] for at in group])
        notices += _shared_notices(originals, who)
        refitted = _on_common_rows(originals)
        notices += _common_rows_notices(originals, refitted, who)
        for at, assessment in zip(group, refitted, strict=True):
            common[at] = assessment
    models = [assessment.model for assessment in common]
    pairs = tuple(
        tested_pair(common, *places)
        if any(set(places) <= set(group) for group in groups)
        else ModelPair(*places)
        for places in itertools.combinations(range(len(models)), 2)
    )
    main = _main_model([models[at] for at in groups[0]])
    reasons = [_why_unranked(model, main) for model in models]
    measures = [
        model.measures | ranking | _shared_surrogate(models, pairs, at)
        for at, (model, ranking) in enumerate(zip(models, _rankings(models, reasons), strict=True))
    ]
    apart = [at not in groups[0] for at in range(len(models))]
    return Comparison(
        tuple(map(ComparedModel, assessments, common, measures, reasons, apart)), pairs, tuple(notices)
    )


def _main_model(models: list[Model]) -> Model:
    """The first of those that AIC can rank the most others against."""
    return min(models, key=lambda main: sum(bool(_why_unranked(model, main)) for model in models))


def _rows_chosen(model: Model) -> object:
    return frozenset(model.spec.subset.conditions), model.spec.subset.excluded


def _lost_rows(model: Model) -> bool:
    return any(notice.code == "rows_dropped" for notice in model.notices)


def _groups(models: list[Model]) -> list[list[int]]:
    """The places of the models of each subset and weighting, the main group first."""
    groups: dict[object, list[int]] = {}
    # Cutting a pooled model down to another's complete rows would undo its imputation.
    lossy = any(not model.is_pooled and _lost_rows(model) for model in models)
    for at, model in enumerate(models):
        groups.setdefault((model.is_pooled and lossy, _rows_chosen(model), model.spec.weighting), []).append(
            at
        )

    def claim(group: list[int]) -> tuple[bool, ...]:
        rankable = sum(not _why_unranked(models[at], models[at]) for at in group)
        pooled = len(group) > 1 and models[group[0]].is_pooled
        return rankable < 2, bool(models[group[0]].spec.subset), not pooled, not rankable

    return sorted(groups.values(), key=claim)


def _with_shared_imputations(assessments: list[Assessment]) -> list[Assessment]:
    """Imputations made for one model take its terms to be all that matter, and so would favour it."""
    if not any(one.model.is_pooled for one in assessments) or assessments[0].model.table.imputations:
        return assessments
    specs = sharing([one.model.spec for one in assessments])
    return [
        replace(one, model=fit_model(one.model.table, spec, one.offered)) if one.model.is_pooled else one
        for one, spec in zip(assessments, specs, strict=True)
    ]


def _shared_notices(assessments: list[Assessment], who: str) -> Iterator[Notice]:
    pooled = [one.model for one in assessments if one.model.is_pooled]
    if pooled and len(assessments) > 1 and not pooled[0].table.imputations:
        yield Notice(
            "shared_imputations",
            f"Here {who} share {len(pooled[0].estimate.fits):,} imputations, made with all their terms, "
            "so their figures can differ a little from those of each model alone.",
        )


def _shared_rows(groups: list[Cases], table_rows: int) -> list[Flags]:
    """By row and not by case, since models may number the classes differently."""
    shared = reduce(np.logical_and, (np.bincount(cases.rows, minlength=table_rows) > 0 for cases in groups))
    return [shared[cases.rows] for cases in groups]


def _on_common_rows(assessments: list[Assessment]) -> list[Assessment]:
    table_rows = len(assessments[0].model.table)
    shared = _shared_rows([assessment.model.cases for assessment in assessments], table_rows)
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
    scored = [
        a.held_out.where(a.model.design.usable(a.model.frame_of(a.held_out))) for a in refitted if a.held_out
    ]
    if not scored or all(keep.all() for keep in _shared_rows(scored, table_rows)):
        return refitted
    return [
        replace(a, held_out=cases.where(keep))
        for a, cases, keep in zip(refitted, scored, _shared_rows(scored, table_rows), strict=True)
    ]


def _why_unranked(model: Model, main: Model) -> str:
    spec = model.spec
    if _rows_chosen(model) != _rows_chosen(main):
        return f"it is fitted to {model.naming.applied(spec.subset).describe()}"
    if model.is_pooled:
        return "imputations give no AIC"
    if not (model.method.has_probability and main.method.has_probability) and spec.groups != main.spec.groups:
        if model.method.has_probability:
            return "it leaves the matched sets out of its likelihood, so its AIC is on another scale"
        sets = quoted(str(spec.own_group_column))
        return f"its likelihood is conditional on the sets of {sets}, so its AIC is on another scale"
    if model.method.has_probability and (reason := model.method.why_unranked):
        return reason
    if spec.sample_design.why_no_likelihood:
        return "sampling weights give no AIC"
    # Against random intercepts for the same groups, the independence of the rows is the very question.
    rival = main.estimate.intercepts and main.spec.own_group_column == spec.sample_design.group_column
    if spec.sample_design.is_clustered and not rival:
        column = quoted(str(spec.sample_design.group_column))
        return f"AIC needs independent rows, and these are grouped by {column}"
    if spec.weighting != main.spec.weighting:
        return "its rows are weighted differently"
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


def _shared_surrogate(models: list[Model], pairs: tuple[ModelPair, ...], at: int) -> dict[str, float]:
    """Nested models share the fullest one's latent draws, so that their R² rise with their terms."""
    fuller = [models[p.larger] for p in pairs if at in (p.first, p.second) and p.larger not in (None, at)]
    fuller = [model for model in fuller if model.cases.classes == models[at].cases.classes]  # the same event
    if not fuller or any(model.is_pooled for model in fuller) or "r2_surrogate" not in models[at].measures:
        return {}
    fullest = max(fuller, key=lambda model: len(model.estimate.params))
    return {"r2_surrogate": surrogate_r2(models[at].problem, fullest.sample_linear, fullest.method)}


def _common_rows_notices(originals: list[Assessment], common: list[Assessment], who: str) -> Iterator[Notice]:
    if any(before.model is not after.model for before, after in zip(originals, common, strict=True)):
        yield Notice(
            "common_rows",
            f"Missing cells give {who} different rows, so they are refitted here on the "
            f"{counted(common[0].model.n, 'row')} they share. Their figures can differ from those "
            "of each model alone.",
        )
    elif (test := common[0].held_out) is not None and common != originals:
        yield Notice(
            "common_rows",
            f"Test figures are from the {counted(test.size, 'test row')} that {who} can all score.",
        )
