"""What pages call a comparison of two values of a predictor, and the figure that it gives."""

import math

import numpy as np
import pandas as pd

from ...infer.changes import Pair, Setting
from ...infer.predictor import Predictor, Value
from ...infer.ratios import Ratio
from ...model.fitted import Model
from ...table.columns import level_name
from ...table.naming import Naming
from ..numbers import number, plain, ratio


def value_label(predictor: Predictor, value: Value, naming: Naming | None = None) -> str:
    """Here and below, `naming` takes the place of the model's own."""
    code = level_name(value)
    label = (naming or predictor.model.naming).level(predictor.name, code)
    if isinstance(value, str) or label != code:
        return label
    if predictor.is_date and abs(value) < 100_000:
        return level_name(pd.Timestamp(round(value * 86_400), unit="s"))
    return plain(value)


def pair_label(predictor: Predictor, pair: Pair, naming: Naming | None = None, vs: str = "vs") -> str:
    days = (" day" if pair.unit == 1 else " days") if predictor.is_date else ""
    if not math.isnan(pair.unit):
        return (
            f"per SD ({number(pair.unit, 3)}{days})" if pair.way == "sd" else f"per {plain(pair.unit)}{days}"
        )
    aside = {"sd": " (1 SD above the median)", "quartiles": f" (Q3 {vs} Q1)"}.get(pair.way, "")
    value, base = (value_label(predictor, one, naming) for one in (pair.value, pair.base))
    return f"{value} {vs} {base}{aside}"


def setting_label(
    predictor: Predictor, setting: Setting, outcome: str = "", naming: Naming | None = None
) -> str:
    """Where the modifiers are held and, in a multinomial model, which class is meant."""
    modifiers = {other.name: other for other in predictor.modifiers}
    model, naming = predictor.model, naming or predictor.model.naming
    held = [
        f"{naming.column(name)} = {value_label(modifiers[name], value, naming)}" for name, value in setting
    ]
    level, base = (naming.level(model.spec.outcome, one) for one in (outcome, model.classes[0]))
    classes = [f"{naming.column(model.spec.outcome)}: {level} vs {base}"] if outcome else []
    return ", ".join([*classes, *held])


def ratio_label(
    predictor: Predictor, row: Ratio, with_name: bool = True, naming: Naming | None = None
) -> str:
    name = f"{(naming or predictor.model.naming).column(predictor.name)}: " if with_name else ""
    where = setting_label(predictor, row.setting, row.outcome, naming)
    return f"{name}{pair_label(predictor, row.pair, naming)}{where and f', {where}'}"


def measure_name(model: Model) -> str:
    """A model without odds ratios gives the difference on its own scale."""
    if model.method.has_odds_ratios:
        return "Odds ratio"
    return model.method.scale.unit.capitalize() or f"Change in {model.method.scale.name}"


def on_scale(model: Model, difference: float) -> float:
    """A difference in the linear predictor as it is reported: an odds ratio, where the method has them."""
    if model.method.has_odds_ratios:
        with np.errstate(over="ignore"):
            return float(np.exp(difference))
    return model.method.scale.per_unit * difference


def measure_text(model: Model, value: float) -> str:
    return ratio(value) if model.method.has_odds_ratios else number(value, 3)
