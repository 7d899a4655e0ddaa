"""A fitted model. Costly parts are computed when first asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..arrays import Floats
from ..design.matrix import Design
from ..errors import Notice
from ..lazy import cached_property
from ..prepare.binned import IntoBins
from ..prepare.corrections import for_new_rows
from ..prepare.originals import applied
from ..table.cases import Cases
from ..table.lookups import new_table
from ..table.naming import Naming
from ..table.step import Step
from ..table.table import Table
from .binning import BINS_HAVE_NO_ERRORS
from .measures import charged, meaningful
from .method import Estimate, Inference, Method, PenaltyPath, Problem
from .methods import method_named
from .parameters import Layout, Parameter
from .pooled_fit import pooled_measures, working_matrix
from .random_intercepts import RandomIntercepts
from .risk_score import RiskScore, risk_score
from .rules import why_no_likelihood
from .scoring_model import ScoringModel
from .spec import Spec
from .uncertainty.profile import profile_inference, profile_ratio
from .uncertainty.sandwich import errors_name, why_not_clustered
from .uncertainty.wald import df_of, errors_of, joint_wald, standard_errors, wald_inference


@dataclass(frozen=True, eq=False)
class Model:
    table: Table
    problem: Problem
    estimate: Estimate
    learnt: tuple[Step, ...]  # what the table's learnt steps made of the training rows
    inputs: tuple[str, ...]  # the columns of the prepared table that scoring reads
    notices: tuple[Notice, ...]

    @property
    def spec(self) -> Spec:
        return self.problem.spec

    @property
    def naming(self) -> Naming:
        return self.table.naming

    @property
    def method(self) -> Method:
        """The method used, which on separated data is not the one specified."""
        return self.estimate.method

    @property
    def original_method(self) -> Method:
        """`method`, but of an updated model that of the fit which it came from."""
        return (self.estimate.original or self.estimate).method

    @property
    def in_place_of(self) -> Method | None:
        """The method specified, where it had no estimates and another was used."""
        return None if self.original_method.name == self.spec.method else method_named(self.spec.method)

    @property
    def design(self) -> Design:
        return self.problem.design

    @property
    def cases(self) -> Cases:
        """The cases fitted."""
        return self.problem.cases

    @property
    def classes(self) -> tuple[str, ...]:
        return self.cases.classes

    @property
    def n(self) -> int:
        return self.cases.n

    @property
    def robust(self) -> bool:
        """Whether the covariance is a sandwich. A Firth fit of separated data has none."""
        return self.spec.robust and self.method.gradients is not None and self.has_errors

    @property
    def is_pooled(self) -> bool:
        """Whether the estimates combine a fit to each of several imputations."""
        return self.estimate.pooling is not None

    def imputations(self) -> Iterator["Model"]:
        """Of a pooled model, the fit to each imputation, as if that were the data."""
        completed = self.problem.completed
        for at, estimate in enumerate(self.estimate.fits):
            assert completed
            matrix = working_matrix(self.problem, completed.frame(at))
            problem = replace(self.problem, working=matrix, completed=completed.only(at))
            yield Model(self.table, problem, estimate, self.learnt, self.inputs, self.notices)

    @property
    def errors_name(self) -> str:
        """Of a robust model's errors."""
        return errors_name(self.problem, self.estimate, self.naming)

    @cached_property
    def withheld(self) -> tuple[Parameter, ...]:
        """The parameters that rest on too few clusters to have errors."""
        if self.estimate.jackknife is None:
            return ()
        estimable = compress(self.parameters, self.layout.estimable)
        return tuple(compress(estimable, self.estimate.jackknife.withholds(self.to_original)))

    @property
    def has_textbook_errors(self) -> bool:
        """Whether a linear model's robust errors have those of R's `summary(lm)` beside them."""
        plain = replace(self.spec, errors="model")
        return self.method.least_squares and self.robust and not (plain.robust or self.is_pooled)

    @property
    def has_errors(self) -> bool:
        return not self.why_no_errors

    @property
    def profiled(self) -> bool:
        """Whether the intervals and tests are from the profile likelihood."""
        return self.has_errors and ("wald" not in self.method.accepts or self.spec.profiled)

    @property
    def why_no_errors(self) -> str:
        """Why there are no standard errors, intervals or p-values; empty when there are."""
        binned = BINS_HAVE_NO_ERRORS * bool(self.spec.binned)
        return self.method.why_no_errors or binned or why_not_clustered(self.problem, self.method)

    @property
    def why_no_likelihood(self) -> str:
        """Why there is no AIC, BIC or likelihood-ratio test; empty when there are."""
        if self.is_pooled:
            return "Imputations have no single likelihood, so there is no AIC or likelihood-ratio test."
        return why_no_likelihood(self.spec)

    @property
    def why_no_single_score(self) -> str:
        return self.scoring.why_no_single_score

    @property
    def aic(self) -> float:
        return self.measures.get("aic", np.nan)

    @property
    def has_penalised_tests(self) -> bool:
        """Of the whole model and nested ones. A stand-in for a separated fit keeps the tests of R's glm."""
        return self.method.term_test == "profile" and self.has_errors and not self.in_place_of

    @property
    def is_shifted(self) -> bool:
        """Whether a real prevalence moves it. An intercept from elsewhere is already the population's."""
        return not (self.original_method.given or self.spec.is_recalibrated)

    @cached_property
    def shift(self) -> float:
        """What the population's prevalence adds to the intercept."""
        if not self.is_shifted:
            return 0.0
        return self.cases.sample_design.intercept_shift(self.cases.class_totals)

    @cached_property
    def scoring(self) -> ScoringModel:
        """The model without its rows, which does all the scoring."""
        params = self.estimate.params.copy()
        params[0] += self.shift
        scoring = ScoringModel(
            spec=self.spec,
            method=self.method,
            classes=self.cases.classes,
            steps=for_new_rows(self.table.steps),
            naming=self.naming,
            learnt=self.learnt,
            inputs=self.inputs,
            design=self.design,
            basis=self.problem.basis,
            params=params,
            covariance=self.estimate.covariance,
            df=float(df_of(self.estimate, np.eye(len(params))).min()),
            intercepts=self._named_intercepts(),
        )
        if self.spec.risk_points is None or self.problem.is_refit or scoring.why_no_risk_score:
            return scoring
        return replace(scoring, risk_score=self.rounded(scoring.estimates, self.spec.risk_points))

    def rounded(self, estimates: Floats, most: int) -> RiskScore:
        """As a whole-number risk score."""
        return risk_score(self.design, estimates, self.frame_of(self.cases), self.cases, most)

    def _named_intercepts(self) -> RandomIntercepts | None:
        intercepts, codes = self.estimate.intercepts, self.cases.units.codes if self.spec.groups else None
        if not (intercepts and intercepts.known) or codes is None or self.problem.is_refit:
            return intercepts and replace(intercepts, known=None)
        cells = self.table.column(str(self.spec.own_group_column)).take(
            self.cases.rows[np.unique(codes, return_index=True)[1]]
        )
        return replace(intercepts, known=intercepts.known.named(cells))

    @property
    def params(self) -> Floats:
        """The coefficients on the working basis, with the shift."""
        return self.scoring.params

    @property
    def layout(self) -> Layout:
        return self.scoring.layout

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """What each row of `coefficients` is. With a single score, one a design column."""
        return self.layout.parameters

    @property
    def to_original(self) -> Floats:
        """Multiplies `params` into the parameters that are not aliased."""
        return self.layout.to_original

    @property
    def estimates(self) -> Floats:
        return self.scoring.estimates

    def infer(self, combinations: Floats) -> Inference:
        """The model's own kind of test and interval, for each row times `params`."""
        values = combinations @ self.params
        if self.profiled:
            return profile_inference(self.problem, self.estimate, combinations, values)
        found = wald_inference(self.estimate, combinations, values, self.spec.confidence)
        if self.is_pooled:
            errors = f", and {self.errors_name} in each imputation" if self.robust else ""
            return replace(
                found,
                description=f"{found.description} by Rubin's rules, with Barnard and Rubin's df{errors}",
            )
        if self.estimate.intercepts:
            how = "on Satterthwaite df that allow for the number of groups"
            return replace(found, description=f"{found.description}, {how}")
        if self.robust:
            df = f" on {self.estimate.df:,.0f} df" * bool(self.cases.sample_design.complications)
            lacking = self.estimate.jackknife and (np.isnan(found.p).any() or self.withheld)
            gaps = ", and none for estimates that rest on too few clusters" * bool(lacking)
            return replace(found, description=f"{found.description}{df}, with {self.errors_name}{gaps}")
        return found if self.has_errors else replace(found, description=self.why_no_errors.rstrip("."))

    @cached_property
    def inference(self) -> Inference:
        return self.infer(self.to_original)

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """One row a parameter: term, estimate, se, statistic, p, ci_low, ci_high; with t tests, df."""
        tests = self.inference
        found = {
            "se": errors_of(self.estimate, self.to_original),
            "statistic": tests.statistic,
            "p": tests.p,
            "ci_low": tests.low,
            "ci_high": tests.high,
        }
        if np.isfinite(self.estimate.df) and self.has_errors:
            found["df"] = df_of(self.estimate, self.to_original)
        if pooling := self.estimate.pooling:
            found["fmi"] = pooling.missing_information(self.to_original)
        if self.has_textbook_errors and (bread := self.estimate.bread) is not None:
            found["se_textbook"] = self.measures["sigma"] * standard_errors(self.to_original, bread)
        table = {"estimate": self.estimates} | {name: self.layout.spread(one) for name, one in found.items()}
        if self.method.has_odds_ratios:
            with np.errstate(over="ignore"):
                ratios = np.exp([table["estimate"], table["ci_low"], table["ci_high"]])
            ratios[:, [parameter.column is None for parameter in self.parameters]] = np.nan
            table |= zip(("odds_ratio", "odds_ratio_low", "odds_ratio_high"), ratios, strict=True)
        return pd.DataFrame({"term": [parameter.name for parameter in self.parameters], **table})

    @cached_property
    def measures(self) -> dict[str, float]:
        """Of the sample. A measure that has no meaning for this model is absent."""
        found = (
            pooled_measures(one._measured() for one in self.imputations())
            if self.is_pooled
            else self._measured()
        )
        if self.has_penalised_tests and found["lr_df"]:
            gain = max(profile_ratio(self.problem, self.estimate, self._slopes), 0.0)
            found |= {"lr_statistic": gain, "lr_p": chdtrc(found["lr_df"], gain)}
        if hidden := self.design.hidden_df(self.spec.terms):
            found = charged(found, hidden, self.method.bic_size(self.cases))
        if self.robust or self.is_pooled:
            test = joint_wald(self._slopes, self.estimate)
            found |= dict(zip(("wald_statistic", "wald_df", "wald_p"), test, strict=True))
        if self.estimate.iterations is not None:
            found["iterations"] = self.estimate.iterations
        return meaningful(found, self.spec, self.method)

    @property
    def _slopes(self) -> Floats:
        """The combinations that a test of the whole model holds at 0."""
        is_slope = np.array([parameter.is_slope for parameter in self.parameters])
        return np.asarray(self.to_original[is_slope[self.layout.estimable]])

    def _measured(self) -> dict[str, float]:
        linear = np.empty(0) if self.why_no_single_score else self.sample_linear
        return dict(self.method.measure(self.problem, self.estimate, linear)) if self.method.measure else {}

    @cached_property
    def path(self) -> PenaltyPath | None:
        """Of ridge and lasso: the fits at every penalty."""
        return self.estimate.path or (self.method.trace(self.problem) if self.method.trace else None)

    @cached_property
    def fitted_linear(self) -> Floats:
        """The linear predictor of each case fitted, without its imputations, which knew its outcome."""
        frame = self.as_observed(self.cases) if self.is_pooled else self.frame_of(self.cases)
        return self.scoring.sum_of_terms(frame)

    @property
    def sample_linear(self) -> Floats:
        """`fitted_linear` without the shift: what residuals and measures of fit are made of."""
        return self.fitted_linear - self.shift if self.shift else self.fitted_linear

    def frame_of(self, cases: Cases) -> pd.DataFrame:
        """The predictors of some of the table's cases, ready for the design.

        The model's own `cases` come as they were fitted: where it imputes, as first imputed.
        """
        if cases is self.cases and (completed := self.problem.completed):
            return completed.frame(0)
        return self.as_observed(cases)

    def as_observed(self, cases: Cases) -> pd.DataFrame:
        """`frame_of` with every gap left, which is how rows are scored."""
        return self.with_learnt_steps(self.table.take(cases.rows, self.inputs))

    def before_bins(self, column: str) -> pd.Series:
        """The values behind a `woe()` term, for the cases fitted."""
        steps = (step for step in self.learnt if not isinstance(step, IntoBins))
        return applied(steps, self.table.take(self.cases.rows, self.inputs))[column]

    def with_learnt_steps(self, frame: pd.DataFrame) -> pd.DataFrame:
        return applied(self.learnt, frame)

    def linear_predictor(self, frame: pd.DataFrame) -> Floats:
        return self.scoring.linear_predictor(frame)

    def probability(self, linear: Floats) -> Floats:
        return self.scoring.probability(linear)

    def class_probabilities(self, frame: pd.DataFrame) -> Floats:
        return self.scoring.class_probabilities(frame)

    def predict(self, new: pd.DataFrame | Table) -> pd.DataFrame:
        return self.scoring.predict(new_table(new, self.table))

    def predict_prepared(self, frame: pd.DataFrame) -> pd.DataFrame:
        return self.scoring.predict_prepared(frame)
