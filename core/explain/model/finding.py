"""The finding in plain words: what matters most, which way, by how much, and how sure that is."""

import itertools
import math
from collections.abc import Iterator
from typing import Literal

from ...errors import counted, listed, quoted
from ...infer.finding import Line, ModelFinding
from ...infer.predictor import Predictor
from ...infer.ranking import ComparableStep, Ranked
from ...model.fitted import Model
from ..infer.contrast_names import on_scale, value_label
from ..names import capitalised, class_words
from ..numbers import fixed, interval_name, p_phrase, percent, ratio
from ..scored_on import prevalence_text
from ..verdicts import whole_model_p

# "borderline": it passes its own test, but is the best of several. "disputed": two tests disagree.
Certainty = Literal["clear", "borderline", "disputed", "unclear", "untested"]

_CLOSE = 0.9  # of the strongest term's score


def certainty(found: ModelFinding) -> Certainty:
    model = found.model
    if not found.step or not found.top.test or model.spec.tuned or model.estimate.separated_completely:
        return "untested"
    p, level = found.top.test.p, 1 - model.spec.confidence
    if not math.isnan(found.wald_p) and (found.wald_p < level) != (p < level):
        return "disputed"
    return "clear" if _stands_out(found, found.top) else "borderline" if p < level else "unclear"


def _stands_out(found: ModelFinding, one: Ranked) -> bool:
    """By Bonferroni's rule, since the best of twenty columns of noise usually passes its own test."""
    tried = sum(not math.isnan(other.score) for other in found.ranking.ranked)
    return one.test is not None and one.test.p * tried < 1 - found.model.spec.confidence


def finding_text(found: ModelFinding) -> str:
    model, step = found.model, found.step
    if step is None and not model.method.has_probability:
        opening = "No predictor varies within a set" if model.spec.terms else "There is no predictor yet"
        return f"{opening}, so nothing tells a case from its own controls."
    if step is None:
        rate = ""
        if model.method.single_score:
            rate = f": {percent(float(model.probability(model.fitted_linear[:1])[0]))}"
        opening = (
            "No predictor moves this model, so it" if model.spec.terms else "With no predictors, the model"
        )
        return f"{opening} gives every row the same chance of {_event(model, '')}{rate}."
    opening = _opening(found, step)
    subject = "it" if opening else _introduced(step.predictor)
    parts = [
        opening,
        *_size(found, step, subject),
        *_odds(found, step, subject),
        *_rivals(found, step),
        *_other_interaction(found, step),
    ]
    return " ".join(filter(None, parts))


def _opening(found: ModelFinding, step: ComparableStep) -> str:
    name, several = _introduced(step.predictor), len(found.model.spec.predictors) > 1
    if certainty(found) == "unclear":
        return (
            f"No predictor stands out. The nearest is {name}."
            if several
            else f"No clear link shows with {name}."
        )
    if found.lookalikes:
        alike = listed((_name(found.model, column) for column in found.lookalikes.columns), 4)
        return f"Together, {alike} matter most, but they are too alike to rank apart. Next comes {name}."
    if several:
        return f"What matters most is {name}."
    return "" if found.lines or found.ratios else f"The only predictor is {name}."


def _rivals(found: ModelFinding, step: ComparableStep) -> Iterator[str]:
    told = {*_told(step), *(found.lookalikes.columns if found.lookalikes else ())}
    others = (one for one in found.ranking.ranked[1:] if told.isdisjoint(one.columns))
    close = (one for one in others if one.score >= _CLOSE * found.top.score > 0 and len(one.columns) == 1)
    if (names := [_name(found.model, one.columns[0]) for one in close]) and certainty(found) != "unclear":
        yield f"Close behind {'come' if names[1:] else 'comes'} {listed(names, 3)}."


def _told(step: ComparableStep) -> list[str]:
    return [one.name for one in (step.predictor, step.modifier) if one]


def _size(found: ModelFinding, step: ComparableStep, name: str) -> Iterator[str]:
    model, predictor, lines = found.model, step.predictor, found.lines
    if not lines:
        return
    chance = f"chance of {_event(model, lines[0][0].outcome)}"
    if step.modifier:
        yield from _interaction(found, step, step.modifier, chance)
        return
    (line,), here = lines, "In these rows, the" if certainty(found) == "unclear" else "The"
    signs = _signs(line)
    if predictor.levels:
        low, high = sorted(line, key=lambda point: point.estimate)
        lesser, greater = _chances([low, high])
        yield (
            f"{here} {chance} is {greater} where {_name(model, predictor.name) if name == 'it' else name} is "
            f"{value_label(predictor, high.value)}, against {lesser} "
            f"where it is {value_label(predictor, low.value)}."
        )
    elif not any(signs):
        yield f"{here} {chance} is {_chances(line)[0]} whether {name} is low or high."
    elif len(set(signs)) > 1:
        yield f"{here} link bends: as {name} {_grows(predictor)}, the {chance} {_course(predictor, line)}."
    else:
        subject = "it is" if name == "it" else f"the {name}"
        way, uneven = "higher" if signs[0] > 0 else "lower", ", along a curve" * (len(line) > 2)
        yield (
            f"{here} {'later' if predictor.is_date else 'higher'} {subject}, the {way} the {chance}{uneven}: "
            f"{_points(predictor, line)}."
        )


def _odds(found: ModelFinding, step: ComparableStep, name: str) -> Iterator[str]:
    """The size in odds ratios: one, or one for each side of a bend and each value of a modifier."""
    model, predictor, modifier = found.model, step.predictor, step.modifier
    name, told = _name(model, predictor.name) if name == "it" else name, list[str]()
    for row in found.ratios:
        base, value, sizes = row.pair.base, row.pair.value, [row.estimate, row.low, row.high]
        if row.estimate < 0 and len(found.ratios) == 1:  # "3 times as high" is easier than "0.33 times"
            base, value, sizes = value, base, [-row.estimate, -row.high, -row.low]
        size, low, high = (ratio(on_scale(model, one)) for one in sizes)
        limits = f" ({interval_name(model.spec.confidence)} {low} to {high})" * (not model.spec.tuned)
        where = f"{name if not told else 'it'} is {value_label(predictor, value)}"
        text = f"{size} times as high{limits} where {where} as where it is {value_label(predictor, base)}"
        if modifier:
            held = value_label(modifier, dict(row.setting)[modifier.name])
            text += f", when {_name(model, modifier.name)} is {held}"
        told.append(text)
    if told:
        here = "In these rows, within" if certainty(found) == "unclear" else "Within"
        yield f"{here} a matched set, the odds of {_event(model, '')} are {'; and '.join(told)}."


def _interaction(
    found: ModelFinding, step: ComparableStep, modifier: Predictor, chance: str
) -> Iterator[str]:
    model, predictor, lines = found.model, step.predictor, found.lines
    term = found.ranking.interaction_of(predictor.name)
    assert term
    name, other = _name(model, predictor.name), _name(model, modifier.name)
    partners = listed(_name(model, column) for column in term.columns if column != predictor.name)
    doubted = term.test and not (term.tests_interaction and term.test.p < 1 - model.spec.confidence)
    yield f"Its link with the {chance} {'may depend' if doubted else 'depends'} on {partners}."
    places = [value_label(modifier, line[0].setting[0][1]) for line in lines]
    if predictor.levels:
        one, two = (value_label(predictor, point.value) for point in lines[0])
        (a, b), (c, d) = map(_chances, lines)
        yield (
            f"Where {other} is {places[0]}, the chance is {a} for {one} and {b} for {two}. "
            f"Where it is {places[1]}, the chance is {c} for {one} and {d} for {two}."
        )
    elif len(lines[0]) == len(lines[1]) == 2:
        low, high = (value_label(predictor, point.value) for point in lines[0])
        first, second = ("{} from {} to {}".format(*_verbs(line), *_chances(line)) for line in lines)
        yield (
            f"As {name} goes from {low} to {high}, the chance {first} where {other} is {places[0]}, "
            f"and {second} where it is {places[1]}."
        )
    else:
        first, second = (_course(predictor, line) for line in lines)
        yield (
            f"Where {other} is {places[0]}, as {name} {_grows(predictor)} the chance {first}. "
            f"Where {other} is {places[1]}, it {second}."
        )
    # The lines cross: the modifier's own link changes direction.
    before, after = (lines[1][end].estimate - lines[0][end].estimate for end in (0, -1))
    if before * after < 0 and not doubted and certainty(found) != "untested":
        ends = [value_label(predictor, lines[0][end].value) for end in (0, -1)]
        up, down = ends if before > 0 else ends[::-1]
        yield (
            f"So {places[1]} has the higher chance where {name} is {up}, and {places[0]} where it is {down}."
            if modifier.levels
            else f"So the link with {other} changes direction: it is upward where {name} is {up}, "
            f"and downward where it is {down}."
        )


def _other_interaction(found: ModelFinding, step: ComparableStep) -> Iterator[str]:
    """The strongest one that has not been told, where the data bear it out."""
    for one in found.ranking.ranked if certainty(found) != "untested" else ():
        if one.tests_interaction and one is not found.ranking.interaction_of(step.predictor.name):
            if _stands_out(found, one):
                first, *others = (_name(found.model, column) for column in one.columns)
                yield f"Also, the link with {first} depends on {listed(others)}."
            return


def certainty_text(found: ModelFinding) -> str:
    """How sure the finding is, and what its figures are of."""
    model = found.model
    if found.step is None:
        return ""
    allowing = len(model.spec.predictors) > len(_told(found.step)) and (found.lines or found.ratios)
    real = model.spec.prevalence
    return " ".join(
        [
            *_evidence(found, found.step),
            *["With so few clusters, the test is unreliable."]
            * (certainty(found) != "untested" and any(n.code == "few_clusters" for n in model.notices)),
            *(
                [f"The chances are for a prevalence of {prevalence_text(real)}."]
                if real and found.lines
                else []
            ),
            *["The chances are averaged over the groups."] * bool(model.estimate.intercepts and found.lines),
            "The figures allow for the other predictors, but a link is not proof of a cause."
            if allowing
            else "A link is not proof of a cause.",
        ]
    )


def _evidence(found: ModelFinding, step: ComparableStep) -> Iterator[str]:
    model, kind, test = found.model, certainty(found), found.top.test
    if kind == "untested" or test is None:
        yield _why_untested(model)
        return
    p, level = p_phrase(test.p), 1 - model.spec.confidence
    if (found.wald_p > 2 * test.p or test.p > 2 * found.wald_p) and p != p_phrase(found.wald_p):
        p += ", by a likelihood-ratio test"  # or the table beneath would seem to contradict it
    what = "The interaction" if found.top.tests_interaction else "The link"
    others_named = found.lookalikes or any([*_rivals(found, step), *_other_interaction(found, step)])
    if others_named and not found.top.tests_interaction:
        what += f" with {_name(model, step.predictor.name)}"
    if kind == "clear":
        yield f"{what} is {'very ' * (test.p < 0.001)}unlikely to be luck ({p}){_gap(found, step)}."
    elif kind == "disputed":
        yield f"{what} is not certain. {_disagreement(found, test.p)}"
    elif kind == "borderline":
        tried = counted(sum(not math.isnan(one.score) for one in found.ranking.ranked), "term")
        yield f"{what} is not certain ({p}): the strongest of {tried} can look like this by luck."
    else:
        yield f"{what} could be luck ({p})."
        if len(found.ranking.ranked) > 1 and (whole := whole_model_p(model)) < level:
            yield (
                f"Together the predictors do beat luck ({p_phrase(whole)}), but the data cannot say which "
                "of them deserves the credit."
            )
    if kind == "clear" and any(len(line) > 2 for line in found.lines):
        yield "Its exact shape is less sure."
    term = found.ranking.interaction_of(step.predictor.name)
    if term and term.test and term.tests_interaction and term is not found.top:
        shown = "is unlikely to be" if term.test.p < level else "could be"
        yield f"The interaction {shown} luck ({p_phrase(term.test.p)})."


def _why_untested(model: Model) -> str:
    if model.method.given:
        return "The coefficients were entered by hand, so this is what the model assumes, and has no test."
    if model.spec.searched:
        return "A search of the same rows chose the predictors, so this is overstated and has no fair test."
    if model.spec.tuned:
        return f"{model.spec.tuned}, so this may be overstated and has no fair test."
    if model.estimate.separated_completely:
        return "The model sorts these rows without one error, so the size of the link is only a rough guide."
    if model.method.shrinks:
        return "The penalty pulls every link towards none, and gives no test of how sure this is."
    return "This model gives no test of how sure that is."


def _disagreement(found: ModelFinding, p: float) -> str:
    level, wald = 1 - found.model.spec.confidence, found.model.inference.statistic_name
    finds, misses = (
        f"the likelihood-ratio test ({p_phrase(p)})",
        f"the table's {wald} test ({p_phrase(found.wald_p)})",
    )
    if p >= level:
        finds, misses = misses, finds
    why = (
        "both are approximate and the evidence is on the borderline"
        if max(p, found.wald_p) < 2 * min(p, found.wald_p)
        else f"the {wald} test is unreliable with few rows or a very strong link"
    )
    return f"{capitalised(finds)} finds a link and {misses} does not, because {why}."


def _gap(found: ModelFinding, step: ComparableStep) -> str:
    """Left out where the delta method is not to be trusted, or the two levels were picked for their gap."""
    gap = found.gap
    if gap is None or found.model.profiled or len(step.predictor.levels) > 2:
        return ""
    low, high = sorted([100 * abs(gap.low), 100 * abs(gap.high)])
    if not (gap.low * gap.high > 0 and high < 100):
        return ""
    places = max(0, -math.floor(math.log10(min(low, high - low) or 1)))
    interval = interval_name(found.model.spec.confidence)
    return f", and the true gap is probably {fixed(low, places)} to {fixed(high, places)} points ({interval})"


def next_step(found: ModelFinding) -> tuple[str, str]:
    """A page, and why to go there. Both are empty while the model has nothing to find."""
    kind = certainty(found)
    if found.step is None:
        return "", ""
    if (
        kind == "untested"
        and not found.model.estimate.separated_completely
        and not found.model.why_no_single_score
    ):
        return "roc", "Next: see how well it predicts"
    if kind in ("unclear", "disputed"):
        return "explore", "Next: look at the rows behind this"
    return "diagnose", "Next: check that the model can be trusted"


def _name(model: Model, column: str) -> str:
    return quoted(model.naming.column(column))


def _introduced(predictor: Predictor) -> str:
    unit = predictor.model.naming.unit(predictor.name)
    return quoted(predictor.label) + f" ({unit})" * bool(unit)


def _event(model: Model, outcome: str) -> str:
    if not (level := outcome or (model.classes[-1] if model.method.single_score else "")):
        return f"each value of {_name(model, model.spec.outcome)}"
    return class_words(model, level)


def _grows(predictor: Predictor) -> str:
    return "gets later" if predictor.is_date else "goes up"


def _signs(line: Line) -> list[int]:
    """A change too small to print is none."""
    pairs = itertools.pairwise(point.estimate for point in line)
    return [
        0 if percent(before) == percent(after) else 1 if after > before else -1 for before, after in pairs
    ]


def _verbs(line: Line) -> list[str]:
    return [("goes", "rises", "falls")[sign] for sign in _signs(line)]


def _chances(line: Line) -> list[str]:
    """Whole percentages, unless that would hide a difference or show a small chance as none."""
    values = [point.estimate for point in line]
    whole = [round(100 * value) for value in values]
    if all(2 <= one <= 98 for one in whole) and all(abs(b - a) > 1 for a, b in itertools.pairwise(whole)):
        return [f"{one}%" for one in whole]
    return ["under 0.001%" if 0 <= one < 5e-6 else percent(one).replace(">", "over") for one in values]


def _stops(predictor: Predictor, line: Line) -> list[str]:
    words = ["on"] * len(line) if predictor.is_date else ["at a value of", *["at"] * (len(line) - 1)]
    return [
        f"{chance} {word} {value_label(predictor, point.value)}"
        for chance, word, point in zip(_chances(line), words, line, strict=True)
    ]


def _points(predictor: Predictor, line: Line) -> str:
    first, *others = _stops(predictor, line)
    return f"from {first}, to {listed(others)}"


def _course(predictor: Predictor, line: Line) -> str:
    """Such as "falls from 40% at 18 to 22% at 30, then rises to 35% at 45"."""
    verbs = _verbs(line)
    if len(set(verbs)) == 1:
        return f"{verbs[0]} {_points(predictor, line)}"
    first, *others = _stops(predictor, line)
    legs = [f"{verb} to {stop}" for verb, stop in zip(verbs[1:], others[1:], strict=True)]
    return ", then ".join([f"{verbs[0]} from {first}, to {others[0]}", *legs])
