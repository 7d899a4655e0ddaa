"""Sentences and tables on where to draw the line."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ...design.coding import Numeric
from ...errors import listed, quoted
from ...evaluate.boundary import Stretch, flagged_stretches, lone_predictor
from ...evaluate.cutoff_rules import DRAWS, ChosenCutoff, Spread
from ...evaluate.decision import Decision, Rule
from ...evaluate.gains import Frequencies, curve_cutoffs, deciles, decision_curve, gains
from ...evaluate.scores import Scores
from ...model.fitted import Model
from ...table.columns import level_name
from ..glossary import GLOSSARY
from ..numbers import count, cutoff_text, fixed, number, percent, plain, proportion
from ..scored_on import at_cutoff, on_population, on_rows, population, population_note, rows_name, weighted
from ..sheet import LIMITS, Cell, Format, Heading, Sheet, figure, named_heading, span
from ..user_rows import as_typed, named_apart
from .profit import amount, chosen_on, stakes


def _cases(value: float) -> str:
    """Real cases come in fractions, and at a rare event in small ones."""
    return number(value, 2) if 0 < value < 0.95 else count(round(value, 9))


def choice_columns(decision: Decision) -> dict[str, Format]:
    rates: dict[str, Format] = dict.fromkeys(("sensitivity", "specificity", "precision"), percent)
    return {"flagged": _cases, **rates, "profit" if decision.counts_profit else "cost": amount}


def rule_key(rule: Rule, decision: Decision) -> str:
    """In the glossary."""
    return "rule_most_profit" if rule == "least_cost" and decision.counts_profit else f"rule_{rule}"


def rule_name(rule: Rule, decision: Decision, scores: Scores) -> str:
    targets = {
        "sensitivity": f"{plain(100 * decision.sensitivity)}%",
        "specificity": f"{plain(100 * decision.specificity)}%",
        "top": f"{count(decision.top)} {out_of(scores)}",
    }
    return f"{GLOSSARY[rule_key(rule, decision)].name} {targets.get(rule, '')}".strip()


def out_of(scores: Scores) -> str:
    """What follows the N of a top N, where it does not count rows."""
    return f"of {cases}" if (cases := population(scores)) else ""


def rules_note(scores: Scores, decision: Decision) -> str:
    amounts = "amounts" if decision.counts_profit else "costs"
    notes = (
        f"Chosen and measured on {chosen_on(scores)}{', never on test rows' * scores.cases.is_split}.",
        f"Ranges cover 95% of {DRAWS} bootstrap draws of those scores.",
        ""
        if decision.break_even is None
        else f"If the probabilities were exactly right, these {amounts} would call for a cutoff of "
        f"{number(decision.break_even, 3)}.",
        population_note(scores, f"Predicted events and {'profits' if decision.counts_profit else 'costs'}"),
        f"A file scored on the Predict page has its own top {decision.top:,} chosen, whatever the cutoff."
        if decision.flagged_top
        else "",
    )
    return " ".join(filter(None, notes))


def rules_sheet(
    choices: Mapping[Rule, ChosenCutoff], spread: Spread, scores: Scores, decision: Decision
) -> Sheet:
    headings = [
        Heading("Rule"),
        named_heading("cutoff"),
        Heading(GLOSSARY["cutoff_spread"].name, "cutoff_spread", LIMITS),
        *map(named_heading, choice_columns(decision)),
    ]
    rows = [
        [
            Cell(rule_name(rule, decision, scores), help=rule_key(rule, decision)),
            figure(choice.cutoff, level_name, strong=True),
            span(*spread.get(rule, (np.nan, np.nan)), proportion),
            *(figure(getattr(choice, key), show) for key, show in choice_columns(decision).items()),
        ]
        for rule, choice in choices.items()
    ]
    costs = (
        f"A false positive costs {plain(decision.cost_fp)} and a false negative {plain(decision.cost_fn)}."
    )
    costs = f"Here {stakes(decision)}." if decision.counts_profit else costs
    return Sheet("Cutoffs by rule", headings, rows, f"{costs} {rules_note(scores, decision)}")


def frequency_sentence(scores: Scores, cutoff: float, classes: Sequence[str] = ()) -> str:
    """The explorer's script says the same while the slider moves. `classes` are the labels, if any."""
    found, kind = Frequencies.of(scores.population.at(cutoff)), "real" if scores.reweighted else "such"
    (non_event, event), above = map(quoted, classes or scores.cases.classes), found.rightly + found.wrongly
    return (
        f"Of {found.cases:,} {kind} cases, it predicts {event} for {above:,} ({found.wrongly:,} wrongly) "
        f"and {non_event} for {found.cases - above:,} ({found.missed:,} wrongly)."
    )


def frequency_verdict(scores: Scores, cutoff: float, classes: Sequence[str] = ()) -> str:
    return f"{on_rows(scores)}, at {at_cutoff(scores, cutoff)}: {frequency_sentence(scores, cutoff, classes)}"


def gains_verdict(name: str, scores: Scores, event: str) -> str:
    tenth, half = gains(scores.population, np.array([0.1, 0.5]))
    return (
        f"{on_population(scores)}, the tenth of cases that {quoted(name)} scores highest holds "
        f"{percent(tenth)} of those with {event} (a lift of {fixed(10 * tenth, 1)}). The top half holds "
        f"{percent(half)}."
    )


def decile_sheet(scores: Scores) -> Sheet:
    columns: dict[str, tuple[Heading, Format]] = {
        "decile": (Heading("Decile"), count),
        "lowest_score": (Heading("Lowest probability"), proportion),
        "cases": (Heading("Cases"), count),
        "events": (Heading("Events"), _cases),
        "event_rate": (named_heading("event_rate"), percent),
        "lift": (named_heading("lift"), fixed),
        "gain": (named_heading("gain"), percent),
        "cumulative_lift": (named_heading("cumulative_lift"), fixed),
    }
    body = [
        [figure(decile[key], show) for key, (_, show) in columns.items()]
        for decile in deciles(scores.population).to_dict("records")
    ]
    note = (
        f"{rows_name(scores).capitalize()}, highest probabilities first. Cases that straddle two deciles "
        f"are shared between them. {population_note(scores, 'Cases and events')}"
    )
    return Sheet("Deciles", [heading for heading, _ in columns.values()], body, note.strip())


def benefit_verdict(name: str, scores: Scores, cutoff: float) -> str:
    table, where = scores.population, on_population(scores)
    curve = decision_curve(table, curve_cutoffs(table))
    ahead = (curve["net_benefit"] > curve["treat_all"].clip(lower=0) + 1e-12).to_numpy()
    runs = np.flatnonzero(np.diff(np.r_[False, ahead, False])).reshape(-1, 2)
    if not len(runs):
        return f"{where}, {quoted(name)} never beats both acting on everyone and on no one."
    start, stop = runs[np.diff(runs).argmax()]
    low, high = (number(curve["cutoff"].iloc[at], 2) for at in (start, stop - 1))
    more = ", and at some others" if len(runs) > 1 else ""
    if stop == len(curve) and curve["cutoff"].iloc[-1] < min(table.thresholds[1], 0.99):
        more += ". Above that, little benefit is left"
    found = (
        f"{where}, {quoted(name)} beats both acting on everyone and on no one at cutoffs "
        f"from {low} to {high}{more}."
    )
    if cutoff == 1:
        return found
    here = decision_curve(table, np.array([cutoff])).iloc[0]
    return (
        f"{found} At {cutoff_text(cutoff)} its net benefit is {proportion(here['net_benefit'])}, against "
        f"{proportion(here['treat_all'])} for acting on everyone."
    )


def mistakes_verdict(
    name: str, wrong: pd.DataFrame, scores: Scores, cutoff: float, classes: Sequence[str] = ()
) -> str:
    fn, fp = (count(round(float(wrong["count"][wrong["missed"] == kind].sum()), 9)) for kind in (True, False))
    non_event, event = map(quoted, classes or scores.cases.classes)
    mean = f", on average over {scores.repeats} repeats" * (scores.repeats > 1)
    return (
        f"{on_rows(scores)}{weighted(scores)}, at a cutoff of {cutoff_text(cutoff)}, {quoted(name)} wrongly "
        f"predicts {event} for {fp} and {non_event} for {fn}{mean}."
    )


def mistakes_frame(wrong: pd.DataFrame, columns: pd.DataFrame) -> pd.DataFrame:
    """The misclassified rows, with these columns of theirs."""
    front = {
        "Row": wrong.index + 1,
        "Mistake": np.where(wrong["missed"], "False negative", "False positive"),
        "Probability": wrong["probability"].to_numpy(),
        **({"Count": wrong["count"].to_numpy()} if (wrong["count"] != 1).any() else {}),
    }
    rows = as_typed(columns.loc[wrong.index].reset_index(drop=True))
    return pd.concat([named_apart(pd.DataFrame(front), rows), rows], axis=1)


def in_predictor_units(model: Model, cutoffs: Sequence[float]) -> list[str] | None:
    """What each cutoff flags, such as "age ≥ 41.5"; None unless the model has one numeric predictor."""
    if (coding := lone_predictor(model)) is None:
        return None
    name = model.naming.column(coding.variable.column)
    return [
        _stretches_text(name, coding, found) for found in flagged_stretches(model, coding, np.array(cutoffs))
    ]


def _stretches_text(name: str, coding: Numeric, stretches: Sequence[Stretch]) -> str:
    if not stretches or stretches[0] == (coding.low, coding.high):
        return f"{'every' if stretches else 'no'} {name} in the range of the data"

    def text(low: float, high: float) -> str:
        least, most = _edge(coding, low, upward=True), _edge(coding, high, upward=False)
        if high == coding.high:
            return f"{name} ≥ {least}"
        return f"{name} ≤ {most}" if low == coding.low else f"{least} ≤ {name} ≤ {most}"

    return listed((text(*stretch) for stretch in stretches), last="or")


def _edge(coding: Numeric, value: float, upward: bool) -> str:
    """Rounded towards the flagged side, so that every value it names is flagged."""
    spread = coding.high - coding.low
    size = min(spread, max(abs(value), spread * 1e-6)) or 1.0
    places = 3 - math.floor(math.log10(size))
    if coding.is_date:
        places = 0 if spread > 30 else 5
    scaled = round(value * 10.0**places, 5)
    edge = round((math.ceil(scaled) if upward else math.floor(scaled)) / 10.0**places, places)
    if coding.is_date:
        return level_name(pd.Timestamp(edge, unit="D").round("s"))
    return level_name(edge).replace("-", "−")
