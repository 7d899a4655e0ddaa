"""What the what-if calculator needs: enough of each model to score a case in the browser."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from scipy.linalg import block_diag

from ..arrays import Floats
from ..charts.style import model_colour
from ..design.coding import Coding, Factor, Numeric, Woe
from ..design.splines import Spline
from ..design.woe import bins_in
from ..evaluate.decision import TypedCase, TypedValue
from ..explain.glossary import GLOSSARY
from ..explain.model.effects import MOST_ZEROS_LISTED
from ..explain.names import class_names, event_words
from ..explain.numbers import interval_name
from ..model.scoring_model import ScoringModel
from ..model.uncertainty.wald import critical_value
from ..predict.contributions import Breakdown
from ..predict.inputs import Input, cases_frame, input_behind, originals_of, steps_behind
from ..prepare.binned import IntoBins
from ..prepare.originals import applied, leading_to
from ..table.naming import NO_LABELS, Naming
from ..table.step import Step
from .expressions import Recipe

SCRIPTS = ("kit.js", "expressions.js", "scoring.js", "what_if.js")
STYLES = ("what_if.css",)
_KNOWN_SCALES = ("log-odds", "z-score", "probability")
_FURTHEST = 20

Curve = Callable[[Floats], Floats]

# An interval needs a number for each pair of coefficients. Beyond this many, the picture has none.
_MOST_COVARIANCES = 20_000


def what_if_data(
    breakdowns: Mapping[str, Breakdown],
    inputs: Sequence[Input],
    colours: Mapping[str, int],
    cutoff: float,
    case: TypedCase = (),
    naming: Naming = NO_LABELS,
    shown: Callable[[Step], Step] = lambda step: step,
) -> dict[str, object]:
    """`breakdowns` is by model name; the first one's contributions are drawn. `inputs` serve them all.

    `shown` gives a step behind a computed column as the browser may know it.
    """
    affordable = np.cumsum([len(one.slopes) ** 2 for one in breakdowns.values()]) <= _MOST_COVARIANCES
    idle = _idle_columns(breakdowns.values())
    return {
        "cutoff": cutoff,
        "help": GLOSSARY["contribution"].help,
        "inputs": [_input(one, naming) | {"idle": one.column in idle} for one in inputs],
        "values": [one.value_in(case) for one in inputs],
        "models": [
            {
                "name": name,
                "colour": model_colour(colours[name]),
                **_model(one, inputs, with_interval, naming, shown),
            }
            for (name, one), with_interval in zip(breakdowns.items(), affordable, strict=True)
        ],
    }


def _idle_columns(breakdowns: Iterable[Breakdown]) -> set[str]:
    """Those that a penalty leaves out of every model, if they are too many to keep their controls."""
    idle, used = set[str](), set[str]()
    for one in breakdowns:
        used.update(one.model.spec.roles)
        for slope, at in zip(one.slopes, one.model.basis.kept, strict=True):
            for variable in one.model.design.columns[at].term:
                found = used if slope or not one.model.method.shrinks else idle
                found.update(originals_of(one.model, variable.column))
    return idle - used if len(idle - used) > MOST_ZEROS_LISTED else set()


def _input(one: Input, naming: Naming) -> dict[str, object]:
    step = 10.0 ** math.floor(math.log10((one.high - one.low) / 100 or 1))
    return {
        "name": one.column,
        "label": naming.column(one.column),
        "unit": naming.unit(one.column),
        "levelLabels": [naming.level(one.column, level) for level in one.levels],
        "typical": one.typical,
        "levels": list(one.levels),
        "low": one.low,
        "high": one.high,
        "step": max(step, 1) if one.whole or one.is_date else step,
        "isDate": one.is_date,
    }


def _model(
    breakdown: Breakdown,
    inputs: Sequence[Input],
    with_interval: bool,
    naming: Naming,
    shown: Callable[[Step], Step],
) -> dict[str, object]:
    model, groups = breakdown.model, breakdown.groups
    # Bins come last, and are looked up with their weights.
    steps = [step for step in steps_behind(model, model.spec.predictors) if not isinstance(step, IntoBins)]
    recipe = Recipe(inputs, map(shown, steps))
    made = {name: recipe.places[name] for name in model.spec.predictors if steps_behind(model, [name])}
    places = {one.column: at for at, one in enumerate(inputs)} | made
    basis, variables, known = model.basis, list(model.design.codings), _known_groups(model, inputs)
    return {
        "event": event_words(model),
        "classes": class_names(model),
        "scale": model.method.scale.name,
        "curve": _curve(model),
        "pull": _table(model.intercepts.curve.pull, None, model) if model.intercepts else None,
        "known": known,
        "interval": interval_name(model.spec.confidence),
        "average": breakdown.average,
        "groups": [[places[name] for name in group] for group in groups]
        + ([[known["input"]]] if known else []),
        "made": [{"label": naming.column(name), "tree": tree} for name, tree in recipe.made],
        "variables": [
            (
                _variable(model, coding, inputs)
                if variable.column not in made
                else _made_variable(coding, made[variable.column])
            )
            | _weights(model, coding, variable.column in made)
            for variable, coding in model.design.codings.items()
        ],
        "columns": [
            {
                "parts": [[variables.index(p.variable), p.index] for p in model.design.columns[kept].parts],
                "slope": float(breakdown.slopes[at]),
                "mean": float(breakdown.means[at]),
                "centre": float(basis.centre[at]),
                "group": groups.index(breakdown.sources[at]) if at else None,
            }
            for at, kept in enumerate(basis.kept)
        ],
        "reach": _reach(model) if with_interval else None,
    }


def _curve(model: ScoringModel) -> dict[str, object] | None:
    """For a scale whose formula scoring.js does not have."""
    if model.scale.name in _KNOWN_SCALES and not model.intercepts:
        return None
    return _table(model.scale.probability, model.scale.slope, model)


def _table(height: Curve, slope: Curve | None, model: ScoringModel) -> dict[str, object]:
    """Points to interpolate, to about 1e-8."""
    furthest = _FURTHEST + (6 * model.intercepts.sd if model.intercepts else 0)
    linear = np.linspace(-furthest, furthest, 40 * _FURTHEST + 1)
    heights = height(linear)
    slopes = slope(linear) if slope else np.gradient(heights, linear)
    return {"furthest": furthest, "heights": heights.round(10).tolist(), "slopes": slopes.round(10).tolist()}


def _known_groups(model: ScoringModel, inputs: Sequence[Input]) -> dict[str, object] | None:
    """Where the case can name one of them. Their intervals are normal ones: see `KnownGroups.errors`."""
    columns, known = [one.column for one in inputs], model.known_groups
    if not known or (column := model.spec.own_group_column) not in columns:
        return None
    normal, gradients = critical_value(model.spec.confidence), known.gradients
    return {
        "input": columns.index(str(column)),
        "names": list(known.names),
        "intercepts": known.intercepts.tolist(),
        "spreads": (normal * np.sqrt(known.variances)).tolist(),
        "gradients": np.linalg.solve(_rotation(model).T, gradients.T).T.tolist(),
        "narrowing": normal / critical_value(model.spec.confidence, model.df),
    }


def _rotation(model: ScoringModel) -> Floats:
    """The basis's, with one more axis for the SD of any random intercepts."""
    return np.asarray(block_diag(model.basis.rotation, 1)) if model.intercepts else model.basis.rotation


def _reach(model: ScoringModel) -> list[list[float]] | None:
    """A centred design row times this matrix is a vector as long as half the interval.

    It is made lower triangular, and the zeros are not sent.
    """
    covariance = model.joint_covariance
    critical = critical_value(model.spec.confidence, model.df)
    if not (np.isfinite(covariance).all() and math.isfinite(critical)):
        return None
    variances, axes = np.linalg.eigh(covariance)
    reach = critical * _rotation(model) @ (axes * np.sqrt(variances.clip(0)))
    return [row[: at + 1].tolist() for at, row in enumerate(np.linalg.qr(reach.T).R.T)]


def _variable(model: ScoringModel, coding: Coding, inputs: Sequence[Input]) -> dict[str, object]:
    column, edges = input_behind(model, coding.variable.column)
    at = [one.column for one in inputs].index(column)
    if isinstance(coding, Woe) and not (edges or inputs[at].levels):
        return {"input": at}
    if isinstance(coding, Factor):
        # One value of each level or bin goes through the learnt steps, which the browser need not know.
        levels = inputs[at].levels
        tried: Sequence[float | str] = levels or (*edges, math.nextafter(edges[-1], math.inf))
        frame = cases_frame(inputs, [(TypedValue(column, value),) for value in tried])
        name = coding.variable.column
        codes = coding.codes(applied(leading_to(model.learnt, [name]), frame)[name]).tolist()
        found = {"levels": list(levels)} if levels else {"edges": list(edges)}
        return {"input": at, "size": len(coding.levels), "codes": codes, **found}
    return _numeric(coding, at)


def _weights(model: ScoringModel, coding: Coding, is_made: bool) -> dict[str, object]:
    """What a `woe()` term adds to a factor's entry."""
    if not isinstance(coding, Woe):
        return {}
    step = bins_in(model.learnt)[coding.variable.column]
    found = {"weights": list(coding.weights), "gap": len(coding.weights) - 1 if step.has_missing else -1}
    if step.edges is not None:
        return {
            **found,
            "levels": None,
            "starts": list(step.edges),
            "codes": list(range(len(step.edges) + 1)),
        }
    bins = {level: at for at, group in enumerate(step.groups) for level in group}
    return {**found, "levels": list(bins), "codes": list(bins.values())} if is_made else dict(found)


def _made_variable(coding: Coding, at: int) -> dict[str, object]:
    if isinstance(coding, Numeric):
        return _numeric(coding, at)
    size = len(coding.levels)
    return {"input": at, "size": size, "codes": list(range(size)), "levels": list(coding.levels)}


def _numeric(coding: Numeric, at: int) -> dict[str, object]:
    return {
        "input": at,
        "transform": coding.variable.transform,
        "order": coding.variable.order,
        "low": coding.low,
        "high": coding.high,
        **{name: list(getattr(coding, name)) for name in ("centres", "norms")},
        **(_pieces(coding.spline) if coding.variable.transform == "ns" else {}),
    }


def _pieces(spline: Spline) -> dict[str, object]:
    return {"starts": spline.starts.tolist(), "cubics": spline.cubics.tolist()}
