"""The end of a Python script: what a method calls to write its fit, errors and probabilities."""

import math

from ...model.code import Program, PythonCode
from ...model.methods.binary import AWKWARD, SPECIAL, STATS
from ...model.uncertainty.sandwich import errors_kind
from . import wording
from .analysis import ScriptFit
from .model_code import ModelCode
from .programs import PythonScript
from .survey import python_totals
from .syntax import PYTHON, call, number

_PROFILE = '''
def profile_table(log_likelihood, estimates, covariance, level, gradient=None):
    """Holds each coefficient some standard errors from its estimate, and refits the others."""
    b, covariance, rows = estimates.to_numpy(), np.asarray(covariance), []
    top, needed = log_likelihood(b), stats.chi2.ppf(level, 1)
    for j in range(len(b)):
        first = [j, *np.delete(np.arange(len(b)), j)]
        axes = np.linalg.cholesky(covariance[np.ix_(first, first)])[np.argsort(first)]

        def fall(away):
            def lost(rest):
                return 2 * (top - log_likelihood(b + axes @ np.r_[away, rest]))

            def slope(rest):
                return -2 * gradient(b + axes @ np.r_[away, rest]) @ axes[:, 1:]

            start, jac = np.zeros(len(b) - 1), slope if gradient else "3-point"
            return optimize.minimize(lost, start, jac=jac).fun if len(start) else lost(start)

        def limit(side):
            far = next(2.0**k for k in range(1, 15) if fall(side * 2.0**k) > needed)
            # The root of the fall is nearly a straight line, so few refits are needed.
            away = optimize.brentq(lambda x: abs(fall(x)) ** 0.5 - needed**0.5, 0, side * far, xtol=1e-6)
            return b[j] + axes[j, 0] * away

        rows.append((limit(-1), limit(1), stats.chi2.sf(fall(-b[j] / axes[j, 0]), 1)))
    return pd.DataFrame(rows, estimates.index, ["low", "high", "p"])
'''

_JACKKNIFE = '''
def jackknife(scores, clusters, covariance):
    """Leaves out each cluster by one Newton step (Mancl and DeRouen)."""
    root = np.linalg.cholesky(covariance)

    def totals(step):
        return pd.DataFrame(scores(step)).groupby(clusters).sum().to_numpy() @ root

    own = np.stack([totals(-step) - totals(step) for step in root.T * 1e-3], axis=2) / 2e-3
    moves = root @ np.linalg.pinv(own.sum(axis=0) - own, 1e-6) @ totals(np.zeros(len(root)))[:, :, None]
    return moves[:, :, 0].T @ moves[:, :, 0]
'''

_FLOOR = """
def least_variance(y, *columns):
    groups = y.groupby([column.to_numpy() for column in columns])
    size, uniform = groups.transform("size"), groups.transform("nunique") == 1
    return np.asarray((uniform & (size > 1)) * 2 * (size + 2) / (size + 4) ** 2)
"""


def write_model(script: PythonScript, fit: ScriptFit, program: Program[PythonCode]) -> None:
    model = fit.model
    script.say(wording.about_fit(model))
    scores = program.write(PythonModel(script, fit))
    if not model.method.has_probability:
        return
    script.say(wording.about_scores(model))
    known = f"data[{PYTHON.texts(fit.unused)}].notna().all(axis=1)"
    if model.method.single_score:
        script.let('data["probability"]', scores)
        if fit.unused:
            script.add(f'data["probability"] = data["probability"].where({known})')
    else:
        script.let("probability", f"pd.DataFrame(np.asarray({scores}), data.index, classes)")
        if fit.unused:
            script.add(f"probability[~{known}] = np.nan")


class PythonModel(ModelCode[PythonScript]):
    def imports(self, *lines: str) -> None:
        self.script.imports.update(lines)

    def array(self, vector: str) -> str:
        return f"np.array({vector})"

    def weight_column(self) -> str:
        column = self.column(self.weights)
        return f"{column} / {column}.mean()" if self.sampled else column

    def fitter(self, function: str, *arguments: str) -> str:
        self.imports("import statsmodels.formula.api as smf")
        response = ""
        if self.trials:
            failures = self.script.fresh("failures")
            self.let(self.column(failures), f"{self.column(self.trials)} - {self.column(self.response)}")
            response = f"{self.response} + {failures}"
        *lines, last = self.formula_lines(response)
        formula = "\n    ".join(f'"{line}"' for line in [*(f"{line} " for line in lines), last])
        return call(function, formula, f"data={self.rows}", *arguments)

    def glm(self, link: str = "") -> str:
        self.imports("import statsmodels.api as sm")
        family = f"family=sm.families.Binomial({link and f'sm.families.links.{link}()'})"
        kind = "freq" if self.model.spec.sample_design.has_counts else "var"
        weights = self.weights and f"{kind}_weights={self.weight_column()}"
        options = (
            "tol=1e-10",
            'tol_criterion="params"',
            'wls_method="qr"' * (self.condition_number > AWKWARD),
        )
        return self.fitter("smf.glm", family, weights) + call(".fit", *options)

    def summary(self) -> bool:
        model, spec = self.model, self.model.spec
        if not model.has_errors or model.robust or spec.prevalence or model.profiled:
            return False
        alpha = "" if spec.confidence == 0.95 else f"alpha={number(round(1 - spec.confidence, 12))}"
        self.add(f"print(model.summary({alpha}))")
        if model.method.has_odds_ratios:
            self.add(f"print(np.exp(model.conf_int({alpha}).assign(odds_ratio=model.params)[1:]))")
        return True

    def sandwich(self, scores: str, moved: str, weighted: str = "") -> None:
        """statsmodels gives HC0 whichever is asked for, and corrects for clusters in another way."""
        self.say(wording.about_errors(self.model))
        clusters = f"{self.column(self.cluster)}.to_numpy()"
        if self.model.estimate.jackknife:
            self.define(_JACKKNIFE)
            self.add("def scores(step):", f"    return {moved}\n")
            self.let("covariance", f"jackknife(scores, {clusters}, np.asarray(covariance))")
            return
        self.let("scores", scores)
        if errors_kind(self.model.spec) == "HC3":
            self._over_leverage(weighted)
        if self.respondents:
            self.let("scores", python_totals(self.script, self.respondents, self.rows))
        elif self.cluster:
            self.let("scores", f"pd.DataFrame(scores).groupby({clusters}).sum().to_numpy()")
        self.let("influence", "scores @ np.asarray(covariance)")
        correction = "" if self.respondents else wording.correction(self.model, "len(scores)")
        self.let("covariance", f"influence.T @ influence{correction}")

    def _over_leverage(self, weighted: str) -> None:
        self.let("leverage", f"(np.linalg.qr({weighted})[0] ** 2).sum(axis=1)")
        if groups := self.floored_groups():
            self.define(_FLOOR)
            self.say(wording.FLOOR)
            floors = (call("least_variance", self.column(self.response), *columns) for columns in groups)
            self.let("least", f"np.max({PYTHON.vector(floors)}, axis=0) ** 0.5 * (1 - leverage)")
            self.add(
                "low = np.abs(model.resid).to_numpy() < least",
                "scores[low] = (model.model.exog * (model.model.weights * least)[:, None])[low]",
            )
        if wording.has_rows_alone(self.model):
            self.say(wording.ALONE)
            self.add(
                "alone = leverage > 1 - 1e-9",
                f"scores[alone], leverage[alone] = {weighted}[alone] * np.sqrt(model.scale), 0",
            )
        self.let("scores", "scores / (1 - leverage)[:, None]")

    def table(self, log_likelihood: str = "", gradient: str = "") -> None:
        model = self.model
        self.imports(STATS)
        if model.why_no_errors:
            self.shift()
            self.say(model.why_no_errors)
            self.add("print(estimates)")
            return
        self.let("errors", "np.sqrt(np.diag(covariance))")
        if model.profiled:
            self.imports("from scipy import optimize")
            self.define(_PROFILE)
            self.add(
                'print(pd.DataFrame({"estimate": estimates, "error": errors}))  # the rest can take long'
            )
            self.say(wording.PROFILE)
            arguments = (log_likelihood, "estimates", "covariance", number(model.spec.confidence), gradient)
            self.let("intervals", call("profile_table", *arguments))
            self.shift("intervals.iloc[0] += [shift, shift, np.nan]")
        else:
            self.shift()
            if model.withheld:
                self.say(wording.about_withheld(model))
                self.add(
                    f"errors[np.argsort(estimates.to_numpy())[{wording.withheld_ranks(model)}]] = np.nan"
                )
            curve = (
                f"stats.t({number(model.estimate.df)})" if math.isfinite(model.estimate.df) else "stats.norm"
            )
            self.let("reach", f"{curve}.ppf({wording.tails(model)[1]}) * errors")
            self.let("intervals", 'pd.DataFrame({"low": estimates - reach, "high": estimates + reach})')
            self.let('intervals["p"]', f"2 * {curve}.sf(abs(estimates / errors))")
        self.add('print(pd.DataFrame({"estimate": estimates, "error": errors}).join(intervals))')

    def shift(self, *also: str) -> None:
        if (prevalence := self.model.spec.prevalence) is None:
            return
        events, weights = self.column(self.response), self.column(self.weights)
        share = f"np.average({events}, weights={weights})" if self.weights else f"{events}.mean()"
        if self.trials:
            share = f"{events}.sum() / {self.column(self.trials)}.sum()"
        self.imports(SPECIAL)
        self.say(wording.SHIFT)
        self.let("shift", f"special.logit({number(prevalence)}) - special.logit({share})")
        self.add("estimates.iloc[0] += shift", *also)

    def arrays(self) -> None:
        if self.trials:
            y, n = (self.column(name) for name in (self.response, self.trials))
            sides = (
                f'{self.rows}.assign(**{{"{self.response}": {event}, "{self.trials}": {size}}})'
                for event, size in ((1, y), (0, f"{n} - {y}"))
            )
            self.let("train", f"pd.concat({PYTHON.vector(sides)})")
            self.rows, self.weights, self.trials = "train", self.trials, ""
            self.script.keep(f"{self.column(self.weights)} > 0", "train")
        self.imports(SPECIAL)
        self.list_columns()
        self.let("y", self.column(self.response))
        self.let("w", f"np.asarray({self.weight_column()}, float)" if self.weights else "np.ones(len(y))")
