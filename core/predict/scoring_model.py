"""A fit without its rows: all that scoring new cases needs, and nothing about any one individual."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from ..arrays import Floats
from ..design.basis import Basis
from ..design.coding import Factor, Numeric
from ..design.matrix import Design, DesignColumn
from ..errors import InputError, Notice
from ..evaluate.assessment import Assessment
from ..evaluate.scores import Scores
from ..lazy import cached_property
from ..model.fitted import Model
from ..model.method import Estimate, Problem
from ..model.methods import method_named
from ..model.spec import Spec
from ..prepare.bins import CutAtQuantiles
from ..prepare.fills import FillWith
from ..prepare.levels import KeepLevels
from ..table.cases import Cases
from ..table.table import Table
from .contributions import column_means
from .inputs import Input, inputs_of

NO_DATA = "This project was saved without its data, so its models can only score new cases."

Learnt = FillWith | KeepLevels | CutAtQuantiles
Matrix = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class SealedFit:
    method: str  # the one used, which on separated data is not the one specified
    classes: tuple[str, ...]
    n: int
    n_dropped: int
    inputs: tuple[str, ...]
    learnt: tuple[Learnt, ...]
    codings: tuple[Factor | Numeric, ...]
    columns: tuple[DesignColumn, ...]
    kept: tuple[int, ...]  # this and the next two are the working basis
    centre: tuple[float, ...]
    rotation: Matrix
    params: tuple[float, ...]
    covariance: Matrix
    df: float | None  # None for z
    shift: float
    typical: tuple[Input, ...]
    means: tuple[float, ...]
    notices: tuple[Notice, ...]


def sealed(assessment: Assessment) -> SealedFit:
    model = assessment.model
    basis, estimate = model.problem.basis, model.estimate
    return SealedFit(
        model.method.name,
        model.cases.classes,
        model.n,
        assessment.n_dropped,
        model.inputs,
        cast(tuple[Learnt, ...], model.learnt),
        tuple(model.design.codings.values()),
        model.design.columns,
        tuple(basis.kept.tolist()),
        tuple(basis.centre.tolist()),
        tuple(map(tuple, basis.rotation.tolist())),
        tuple(estimate.params.tolist()),
        tuple(map(tuple, estimate.covariance.tolist())),
        float(estimate.df) if np.isfinite(estimate.df) else None,
        model.shift,
        tuple(inputs_of(model)),
        tuple(column_means(model).tolist()),
        assessment.fit_notices,
    )


def unsealed(fit: SealedFit, spec: Spec, table: Table) -> Assessment:
    """`table` has no rows. It lends its steps, which new cases go through."""
    cases = Cases(np.empty(0, int), np.empty(0, int), np.empty(0), fit.classes, spec.sampled, spec.grouped)
    design = Design(spec.terms, {coding.variable: coding for coding in fit.codings}, fit.columns)
    basis = Basis(np.array(fit.kept), np.array(fit.centre), np.array(fit.rotation))
    problem = Problem(spec, cases, design, basis, np.empty((0, len(fit.kept))))
    method, covariance = method_named(fit.method), np.array(fit.covariance)
    estimate = Estimate(method, np.array(fit.params), covariance, np.nan, df=fit.df or np.inf)
    model = _SealedModel(table, problem, estimate, fit.learnt, fit.inputs, fit.notices, fit)
    return _SealedAssessment(model, None, cases, None)


@dataclass(frozen=True, eq=False)
class _SealedModel(Model):
    fit: SealedFit

    @property
    def n(self) -> int:
        return self.fit.n

    @cached_property
    def shift(self) -> float:
        return self.fit.shift


@dataclass(frozen=True, eq=False)
class _SealedAssessment(Assessment):
    model: _SealedModel

    @cached_property
    def train(self) -> Scores:
        raise InputError(NO_DATA)

    @property
    def n_dropped(self) -> int:
        return self.model.fit.n_dropped

    @property
    def fit_notices(self) -> tuple[Notice, ...]:
        return self.model.notices


@inputs_of.register
def _stored_inputs(model: _SealedModel) -> list[Input]:
    return list(model.fit.typical)


@column_means.register
def _stored_means(model: _SealedModel) -> Floats:
    return np.array(model.fit.means)
