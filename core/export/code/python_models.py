"""The end of a Python script: the fit, its errors and intervals, and each row's probability."""

import math
from dataclasses import replace

from ...model.sandwich import errors_kind
from . import python_helpers, wording
from .analysis import ScriptFit
from .conditioning import condition_number
from .predictors import weighted_sum
from .programs import PythonScript
from .syntax import PYTHON, call, number, packed

_AWKWARD = 1e6  # a condition number past which the default solvers lose digits
_FORMULAS, _MODELS = "import statsmodels.formula.api as smf", "import statsmodels.api as sm"
_SPECIAL, _STATS = "from scipy import special", "from scipy import stats"


def write_model(script: PythonScript, fit: ScriptFit) -> None:
    model, method = fit.model, fit.model.method
    script.say(wording.about_fit(model))
    writers = {"published": _by_hand, "firth": _firth, "ridge": _shrunk, "lasso": _shrunk}
    scores = writers.get(method.name, _by_formula if method.single_score else _classes)(script, fit)
    script.say(wording.about_scores(model))
    known = f"data[{PYTHON.texts(fit.unused)}].notna().all(axis=1)"
    if method.single_score:
        script.let('data["probability"]', scores)
        if fit.unused:
            script.add(f'data["probability"] = data["probability"].where({known})')
    else:
        script.let("probability", f"pd.DataFrame(np.asarray({scores}), data.index, classes)")
        if fit.unused:
            script.add(f"probability[~{known}] = np.nan")


def _formula(fit: ScriptFit, response: str) -> str:
    *lines, last = fit.formula(response)
    return "\n    ".join(f'"{line}"' for line in [*(f"{line} " for line in lines), last])


def _weights(script: PythonScript, fit: ScriptFit) -> str:
    column = script.ref(fit.weights, fit.rows)
    return f"{column} / {column}.mean()" if fit.model.spec.sample_design.has_sampling_weights else column


def _fitted(script: PythonScript, fit: ScriptFit) -> str:
    name, awkward, response = fit.model.method.name, condition_number(fit.model) > _AWKWARD, ""
    if fit.trials:
        failures = script.fresh("failures")
        difference = f"{script.ref(fit.trials, fit.rows)} - {script.ref(fit.response, fit.rows)}"
        script.let(script.ref(failures, fit.rows), difference)
        response = f"{fit.response} + {failures}"
    arguments = (_formula(fit, response), f"data={fit.rows}")
    if name == "linear":
        weights = fit.weights and f"weights={_weights(script, fit)}"
        return call("smf.wls" if weights else "smf.ols", *arguments, weights) + call(
            ".fit", 'method="qr"' * awkward
        )
    if not (fit.weights or fit.trials or awkward):
        return call(f"smf.{name}", *arguments) + ".fit()"
    script.imports.add(_MODELS)
    family = f"family=sm.families.Binomial({'sm.families.links.Probit()' * (name == 'probit')})"
    kind = "freq" if fit.model.spec.sample_design.has_counts else "var"
    weights = fit.weights and f"{kind}_weights={_weights(script, fit)}"
    options = ("tol=1e-10", 'tol_criterion="params"', 'wls_method="qr"' * awkward)
    return call("smf.glm", *arguments, family, weights) + call(".fit", *options)


def _by_formula(script: PythonScript, fit: ScriptFit) -> str:
    model, name, spec = fit.model, fit.model.method.name, fit.model.spec
    script.imports.add(_FORMULAS)
    script.let("model", fitted := _fitted(script, fit))
    expected = name == "probit" and fitted.startswith("smf.glm")  # GLM's errors are not the observed ones
    if model.has_errors and not (model.robust or expected or spec.prevalence or model.profiled):
        alpha = "" if spec.confidence == 0.95 else f"alpha={number(round(1 - spec.confidence, 12))}"
        script.add(f"print(model.summary({alpha}))")
        if model.method.has_odds_ratios:
            script.add(f"print(np.exp(model.conf_int({alpha}).assign(odds_ratio=model.params)[1:]))")
        return "model.predict(data)"
    script.let("estimates", "model.params.copy()")
    if model.robust or expected:
        script.say(wording.about_errors(model))
    own = "model.normalized_cov_params" if name == "linear" else "model.cov_params()"
    script.let("covariance", "np.linalg.inv(-model.model.hessian(estimates.to_numpy()))" if expected else own)
    if model.robust:
        linear = "model.model.wexog * np.asarray(model.wresid)[:, None]"
        script.let("scores", linear if name == "linear" else "model.model.score_obs(estimates.to_numpy())")
        if errors_kind(spec) == "HC3":
            _over_leverage(script, fit)
        _sandwich(script, fit)
    _table(script, fit, "model.model.loglike")
    if spec.prevalence is None:
        return "model.predict(data)"
    return "special.expit(special.logit(model.predict(data)) + shift)"


def _over_leverage(script: PythonScript, fit: ScriptFit) -> None:
    name, weighted = fit.model.method.name, "model.model.wexog"
    if name != "linear":
        script.imports.add(_STATS)
        curve = "stats.norm" if name == "probit" else "stats.logistic"
        sizes = script.ref(fit.trials, fit.rows) if fit.trials else fit.weights and _weights(script, fit)
        script.let("z", "model.model.exog @ estimates.to_numpy()")
        script.let("spread", f"np.exp(2 * {curve}.logpdf(z) - {curve}.logcdf(z) - {curve}.logsf(z))")
        weighted = f"model.model.exog * np.sqrt(spread{sizes and f' * np.asarray({sizes})'})[:, None]"
    script.let("leverage", f"(np.linalg.qr({weighted})[0] ** 2).sum(axis=1)")
    if wording.has_rows_alone(fit.model):
        script.say(wording.ALONE)
        script.add(
            "alone = leverage > 1 - 1e-9",
            f"scores[alone], leverage[alone] = {weighted}[alone] * np.sqrt(model.scale), 0",
        )
    script.let("scores", "scores / (1 - leverage)[:, None]")


def _sandwich(script: PythonScript, fit: ScriptFit) -> None:
    """statsmodels gives HC0 whichever is asked for, and corrects for clusters in another way."""
    if fit.cluster:
        clusters = f"{script.ref(fit.cluster, fit.rows)}.to_numpy()"
        script.let("scores", f"pd.DataFrame(scores).groupby({clusters}).sum().to_numpy()")
    script.let("influence", "scores @ np.asarray(covariance)")
    script.let("covariance", f"influence.T @ influence{wording.correction(fit.model, 'len(scores)')}")


def _table(script: PythonScript, fit: ScriptFit, height: str, gradient: str = "") -> None:
    """`height` is the log-likelihood, as a function of the coefficients; its `gradient` saves time."""
    model = fit.model
    script.imports.add(_STATS)
    if model.why_no_errors:
        _shift(script, fit)
        script.say(model.why_no_errors)
        script.add("print(estimates)")
        return
    script.let("errors", "np.sqrt(np.diag(covariance))")
    if model.profiled:
        script.imports.add("from scipy import optimize")
        script.define(python_helpers.PROFILE)
        script.add('print(pd.DataFrame({"estimate": estimates, "error": errors}))  # the rest can take long')
        script.say(wording.PROFILE)
        arguments = (height, "estimates", "covariance", number(model.spec.confidence), gradient)
        script.let("intervals", call("profile_table", *arguments))
        _shift(script, fit, "intervals.iloc[0] += [shift, shift, np.nan]")
    else:
        _shift(script, fit)
        curve = f"stats.t({number(model.estimate.df)})" if math.isfinite(model.estimate.df) else "stats.norm"
        script.let("reach", f"{curve}.ppf({wording.tails(model)[1]}) * errors")
        script.let("intervals", 'pd.DataFrame({"low": estimates - reach, "high": estimates + reach})')
        script.let('intervals["p"]', f"2 * {curve}.sf(abs(estimates / errors))")
    script.add('print(pd.DataFrame({"estimate": estimates, "error": errors}).join(intervals))')


def _shift(script: PythonScript, fit: ScriptFit, *also: str) -> None:
    if (prevalence := fit.model.spec.prevalence) is None:
        return
    events, weights = script.ref(fit.response, fit.rows), script.ref(fit.weights, fit.rows)
    share = f"np.average({events}, weights={weights})" if fit.weights else f"{events}.mean()"
    if fit.trials:
        share = f"{events}.sum() / {script.ref(fit.trials, fit.rows)}.sum()"
    script.imports.add(_SPECIAL)
    script.say(wording.SHIFT)
    script.let("shift", f"special.logit({number(prevalence)}) - special.logit({share})")
    script.add("estimates.iloc[0] += shift", *also)


def _arrays(script: PythonScript, fit: ScriptFit) -> ScriptFit:
    """Sets `columns`, `y` and `w`. A row of trials becomes one of events and one of non-events."""
    if fit.trials:
        y, n = (script.ref(name, fit.rows) for name in (fit.response, fit.trials))
        sides = (
            f'{fit.rows}.assign(**{{"{fit.response}": {event}, "{fit.trials}": {size}}})'
            for event, size in ((1, y), (0, f"{n} - {y}"))
        )
        script.let("train", f"pd.concat({PYTHON.vector(sides)})")
        fit = replace(fit, rows="train", weights=fit.trials, trials="")
        script.keep(f"{script.ref(fit.weights, 'train')} > 0", "train")
    script.imports.add(_SPECIAL)
    script.let("columns", PYTHON.texts(fit.terms))
    script.let("y", script.ref(fit.response, fit.rows))
    script.let("w", f"np.asarray({_weights(script, fit)}, float)" if fit.weights else "np.ones(len(y))")
    return fit


_FROM_ESTIMATES = "special.expit(estimates.iloc[0] + data[columns] @ estimates.iloc[1:])"


def _firth(script: PythonScript, fit: ScriptFit) -> str:
    script.imports.add("from firthmodels import FirthLogisticRegression")
    fit = _arrays(script, fit)
    options = ("fit_intercept=False", "max_iter=1000", "max_step=1000", "gtol=1e-9", "xtol=1e-9")
    script.add(
        f"X = np.column_stack([np.ones(len(y)), {fit.rows}[columns]])",
        "size = np.sqrt((X**2).mean(axis=0))  # the search works best on columns of one size",
        f"model = {call('FirthLogisticRegression', *options)}",
    )
    offset = start = ""
    if fit.model.estimate.several_maxima:
        script.say(wording.SEVERAL_MAXIMA)
        script.let("start", f"np.array({PYTHON.vector(wording.start(fit.model))})")
        offset, start = ", offset=X @ start", "start + "
    script.add(
        f"model.fit(X / size, y, sample_weight=w{offset})",
        f'estimates = pd.Series({start}model.coef_ / size, ["Intercept", *columns])',
    )
    script.imports.add("from scipy import optimize")
    script.add(
        "\ndef gradient(b):",
        "    p = special.expit(X @ b)",
        "    leverage = (np.linalg.qr(X * np.sqrt(w * p * (1 - p))[:, None])[0] ** 2).sum(axis=1)",
        "    return (w * (np.asarray(y) - p) + leverage * (0.5 - p)) @ X\n",
        "# The search can stop short where the likelihood is flat, so finish it.",
        "top = optimize.root(lambda b: gradient(b / size) / size, estimates * size, tol=1e-12)",
        "estimates[:] = top.x / size",
    )
    script.say(wording.about_errors(fit.model))
    script.add(
        "spread = stats.logistic.pdf(X @ estimates.to_numpy())",
        "leverage = (np.linalg.qr(X * np.sqrt(w * spread)[:, None])[0] ** 2).sum(axis=1)",
        "covariance = np.linalg.inv(X.T * ((w + leverage) * spread) @ X)",
        "\ndef height(b):",
        "    z = X @ b",
        "    penalty = np.linalg.slogdet(X.T * (w * special.expit(z) * special.expit(-z)) @ X)[1] / 2",
        "    return w @ special.log_expit(np.where(y, z, -z)) + max(penalty, -1e4)\n",
    )
    _table(script, fit, "height", "gradient")
    return _FROM_ESTIMATES


def _shrunk(script: PythonScript, fit: ScriptFit) -> str:
    fit = _arrays(script, fit)
    if not fit.terms:
        script.let("estimates", 'pd.Series({"Intercept": special.logit(np.average(y, weights=w))})')
        _shift(script, fit)
        script.add("print(estimates)")
        return "special.expit(estimates.iloc[0])"
    script.imports.add("from sklearn.linear_model import LogisticRegression")
    lasso = fit.model.method.name == "lasso"
    solver = (
        ("l1_ratio=1", 'solver="saga"', "tol=1e-12", "max_iter=1_000_000", "random_state=1")
        if lasso
        else ("l1_ratio=0", 'solver="newton-cholesky"', "tol=1e-12", "max_iter=1000")
    )
    script.add(
        f"X = {fit.rows}[columns]",
        "centre = np.average(X, axis=0, weights=w)",
        "size = np.sqrt(np.average((X - centre) ** 2, axis=0, weights=w))",
        f"penalty = {number(fit.model.estimate.penalty or 0)}  # on the scale of R's glmnet",
        f"model = {call('LogisticRegression', 'C=1 / (penalty * len(w))', *solver)}",
        "model.fit((X - centre) / size, y, sample_weight=w / w.mean())",
        "slopes = model.coef_[0] / size",
        'estimates = pd.Series([model.intercept_[0] - centre @ slopes, *slopes], ["Intercept", *columns])',
    )
    _shift(script, fit)
    script.add("print(estimates)")
    return _FROM_ESTIMATES


def _by_hand(script: PythonScript, fit: ScriptFit) -> str:
    intercept, *slopes = fit.model.estimates
    pieces = weighted_sum(intercept, zip(slopes, map(script.ref, fit.terms), strict=True))
    script.imports.add(_SPECIAL)
    script.let("log_odds", "(" + "\n    ".join(packed(pieces, "")) + ")")
    return "special.expit(log_odds)"


def _classes(script: PythonScript, fit: ScriptFit) -> str:
    ordered = fit.model.method.ordered
    script.let("columns", PYTHON.texts(fit.terms))
    script.let("classes", f"{script.ref(fit.response)}.cat.categories")
    script.let("y", f"{script.ref(fit.response, fit.rows)}.cat.codes.to_numpy()")
    if fit.weights:
        script.let("w", f"np.asarray({_weights(script, fit)}, float)")
    script.add(
        "# The search needs columns that are of one size, and unlike each other.",
        f"X = {fit.rows}[columns].to_numpy(float)",
        "k, centre = len(columns), X.mean(axis=0)",
        'rotation = np.linalg.inv(np.linalg.qr(X - centre, "r")) * len(X) ** 0.5',
        "Z = (X - centre) @ rotation",
    )
    (_ordinal if ordered else _multinomial)(script, fit)
    script.let("covariance", "np.linalg.inv(-model.model.hessian(params))")
    if fit.model.robust:
        script.say(wording.about_errors(fit.model))
        weighted = " * w[:, None]" * bool(fit.weights and not ordered)
        script.let("scores", f"model.model.score_obs(params){weighted}")
        _sandwich(script, fit)
    (_ordinal_units if ordered else _multinomial_units)(script, fit)
    script.let("covariance", "change @ covariance @ change.T")
    _table(script, fit, "height")
    if ordered:
        return "np.diff(special.expit(cuts - (data[columns].to_numpy(float) @ slopes)[:, None]))"
    return "model.predict(np.c_[np.ones(len(data)), (data[columns].to_numpy(float) - centre) @ rotation])"


def _multinomial(script: PythonScript, fit: ScriptFit) -> None:
    script.imports.add(_MODELS)
    if fit.weights:
        script.imports.add("from statsmodels.tools.numdiff import approx_fprime")
        script.define(python_helpers.WEIGHTED_MULTINOMIAL)
    kind = "WeightedMNLogit" if fit.weights else "sm.MNLogit"
    script.let("model", f"{kind}(y, np.c_[np.ones(len(y)), Z]).fit(maxiter=200)")
    script.let("params", 'model.params.ravel("F")')


def _multinomial_units(script: PythonScript, fit: ScriptFit) -> None:
    script.say("Back to the predictors' own units.")
    script.add(
        "each = np.vstack([np.r_[1, -centre @ rotation], np.c_[np.zeros(k), rotation]])",
        "change = np.kron(np.eye(len(classes) - 1), each)",
        'names = pd.MultiIndex.from_product([classes[1:], ["Intercept", *columns]])',
        "estimates = pd.Series(change @ params, names)",
    )
    if fit.model.profiled:
        script.add("\ndef height(b):", "    return model.model.loglike(np.linalg.solve(change, b))\n")


def _ordinal(script: PythonScript, fit: ScriptFit) -> None:
    script.imports |= {_SPECIAL, "from statsmodels.miscmodels.ordinal_model import OrderedModel"}
    if fit.weights:
        script.define(python_helpers.WEIGHTED_ORDINAL)
    kind = "WeightedOrderedModel" if fit.weights else "OrderedModel"
    script.add(
        f'ordered = {kind}(y, {"Z" if fit.terms else None}, distr="logit", hasconst=False)',
        'model = ordered.fit(ordered.fit(method="bfgs", maxiter=1000).params, method="newton")',
        "params = model.params",
    )


def _ordinal_units(script: PythonScript, fit: ScriptFit) -> None:
    script.say("Back to the predictors' own units, and to thresholds from the logs of the gaps between them.")
    script.add(
        "slopes = rotation @ params[:k]",
        "cuts = ordered.transform_threshold_params(params) + centre @ slopes",
        'names = [f"{low}|{high}" for low, high in zip(classes, classes[1:])]',
        "estimates = pd.Series([*slopes, *cuts[1:-1]], [*columns, *names])",
        "change = np.zeros((len(params), len(params)))",
        "change[:k, :k], change[k:, :k] = rotation, centre @ rotation",
        "change[k:, k:] = np.tri(len(names)) * np.r_[1, np.exp(params[k + 1 :])]",
    )
    if fit.model.profiled:
        script.add(
            "\ndef height(b):",
            "    first, gaps = b[k] - centre @ b[:k], np.maximum(np.diff(b[k:]), 1e-9)",
            "    return ordered.loglike(np.r_[np.linalg.solve(rotation, b[:k]), first, np.log(gaps)])\n",
        )
