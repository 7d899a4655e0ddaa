"""A model as a project without data stores it: plain values, which the project file holds as they are."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from ..design.basis import Basis
from ..design.coding import Factor, Numeric, Woe
from ..design.filling import FillingDesign, FillMoments
from ..design.matrix import Design, DesignColumn
from ..errors import Notice
from ..evaluate.assessment import Assessment
from ..model.made_columns import steps_with_made
from ..model.methods import method_named
from ..model.random_intercepts import RandomIntercepts
from ..model.risk_score import RiskScore
from ..model.scoring_model import ScoringModel
from ..model.spec import Spec
from ..model.updating import UPDATED
from ..prepare.binned import IntoBins
from ..prepare.bins import CutAtQuantiles
from ..prepare.computed import Compute
from ..prepare.fills import FillWith
from ..prepare.levels import KeepLevels
from ..table.table import Table
from .disclosure import Disclosure
from .histograms import Baseline
from .training_summary import TrainingSummary

Learnt = FillWith | KeepLevels | CutAtQuantiles | Compute | IntoBins
Matrix = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class StoredModel:
    """A `ScoringModel` less its specification and steps, which the workspace holds; and how it was fitted."""

    method: str
    classes: tuple[str, ...]
    inputs: tuple[str, ...]
    learnt: tuple[Learnt, ...]
    codings: tuple[Woe | Factor | Numeric, ...]
    columns: tuple[DesignColumn, ...]
    kept: tuple[int, ...]  # this and the next two are the working basis
    centre: tuple[float, ...]
    rotation: Matrix
    params: tuple[float, ...]
    covariance: Matrix
    df: float | None  # None for z
    n: int
    n_dropped: int
    notices: tuple[Notice, ...]
    training: TrainingSummary
    group_sd: float | None = None  # of random intercepts; no group's own is kept
    sd_covariance: tuple[float, ...] = ()
    moments: FillMoments | None = None  # of a model that imputes
    risk_score: RiskScore | None = None
    baseline: Baseline | None = None  # format 1 kept none

    @classmethod
    def of(cls, assessment: Assessment) -> "StoredModel":
        """With the same predictions, and no more about any individual than those need."""
        disclosure = Disclosure(assessment.model, assessment.model.table)
        model = disclosure.scoring
        return cls(
            method=model.method.name,
            classes=model.classes,
            inputs=model.inputs,
            learnt=cast(tuple[Learnt, ...], model.learnt),
            codings=tuple(model.design.codings.values()),
            columns=model.design.columns,
            kept=tuple(model.basis.kept.tolist()),
            centre=tuple(model.basis.centre.tolist()),
            rotation=tuple(map(tuple, model.basis.rotation.tolist())),
            params=tuple(model.params.tolist()),
            covariance=tuple(map(tuple, model.covariance.tolist())),
            df=float(model.df) if np.isfinite(model.df) else None,
            n=assessment.model.n,
            n_dropped=assessment.n_dropped,
            notices=tuple(replace(n, message=disclosure.reworded(n.message)) for n in assessment.fit_notices),
            training=disclosure.training,
            group_sd=model.intercepts.sd if model.intercepts else None,
            sd_covariance=tuple(model.intercepts.sd_covariance.tolist()) if model.intercepts else (),
            moments=model.design.moments if isinstance(model.design, FillingDesign) else None,
            risk_score=model.risk_score,
            baseline=Baseline.of(assessment, rounded=True) if model.method.has_probability else None,
        )

    def scoring_model(self, spec: Spec, table: Table) -> ScoringModel:
        design = spec.terms, {coding.variable: coding for coding in self.codings}, self.columns
        return ScoringModel(
            spec=spec,
            method=UPDATED if spec.updates else method_named(self.method),
            classes=self.classes,
            steps=steps_with_made(table.steps, [spec]),
            naming=table.naming,
            learnt=self.learnt,
            inputs=self.inputs,
            design=FillingDesign(*design, self.moments) if self.moments else Design(*design),
            basis=Basis(np.array(self.kept), np.array(self.centre), np.array(self.rotation)),
            params=np.array(self.params),
            covariance=np.array(self.covariance),
            df=self.df or np.inf,
            risk_score=self.risk_score,
            intercepts=None
            if self.group_sd is None
            else RandomIntercepts(self.group_sd, np.array(self.sd_covariance)),
        )
