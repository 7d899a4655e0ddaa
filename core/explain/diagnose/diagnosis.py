"""Each check as a line of the verdict list."""

from dataclasses import dataclass
from functools import singledispatch

from ...design.terms import term_label
from ...diagnose.check import Check, Skipped
from ...diagnose.collinearity import HIGH, Collinearity
from ...diagnose.diagnosis import Diagnosis
from ...diagnose.events import ENOUGH, TOO_FEW, Events
from ...diagnose.influence import SHIFT, Influence
from ...diagnose.interactions import MOST_DF, MOST_PREDICTORS, Interactions
from ...diagnose.linearity import Linearity
from ...diagnose.matched import SetInfluence
from ...diagnose.missing import LEAST_RATIO, LEAST_SHARE, Missing
from ...diagnose.proportional import Proportional
from ...diagnose.residuals import Residuals
from ...diagnose.score_test import LEAST_SIZE, LEVEL, ScoreTest
from ...diagnose.separation import Separation
from ...errors import counted, listed, named, quoted
from ...model.fitted import Model
from ..model.class_sheets import proportional_odds_verdict
from ..model.matched import SETS_CHECK, sets_verdict
from ..names import class_words, fit_words
from ..numbers import fixed, number, p_phrase, percent

STATUS_NAMES = {
    "warning": "Needs a look",
    "note": "Worth knowing",
    "fine": "Fine",
    "skipped": "Does not apply",
}

_TESTED = f"an adjusted p below {LEVEL:g} and a size of at least {LEAST_SIZE:g}"

# By check: its title, and how to read its picture and rule.
_ABOUT = {
    "events": (
        "Enough events",
        f"Each coefficient needs cases of the rarer outcome: {ENOUGH} by the usual rule. "
        f"Fewer than {TOO_FEW} is a warning.",
    ),
    "separation": (
        "Separation",
        "Both outcomes should occur side by side. Where one is absent from a level, or beyond some value, "
        "the best-fitting odds ratio is infinite.",
    ),
    "collinearity": (
        "Collinearity",
        "Predictors that repeat each other have wide intervals and unstable signs, though predictions do "
        f"not suffer. An inflation of {HIGH} is a warning. The picture leaves out the harmless overlap of "
        "a predictor with its own powers and interactions.",
    ),
    "linearity": (
        "Linearity",
        "The model's line should stay within the band of the smooth curve, and near the dots, which are "
        f"groups of rows. Other predictors are held at typical values. A warning needs {_TESTED}.",
    ),
    "interactions": (
        "Interactions",
        "Dots are what happened and lines are what the model expects. Dots that close in or fan out where "
        f"the lines do not suggest an interaction. A warning needs {_TESTED}.",
    ),
    "influence": (
        "Influential rows",
        "Rows far to the right are unusual, rows far from the middle are surprising, and large dots steer "
        f"the fit. Moving the estimates by {SHIFT:g} standard errors is a warning. Check such a row for "
        "mistakes; if it is right, report the results with and without it.",
    ),
    "sets": SETS_CHECK,
    "residuals": (
        "Binned residuals",
        "Rows are grouped by their fitted probability. Most dots should lie in the band of chance, with "
        f"no pattern. A warning needs {_TESTED}.",
    ),
    "missing": (
        "Rows lost",
        f"A row that lacks a predictor is left out. It is a warning when at least {LEAST_SHARE:.0%} of rows "
        f"go and their outcome differs, with p below {LEVEL:g} and an odds ratio of {LEAST_RATIO:g} or more.",
    ),
    "proportional_odds": (
        "Proportional odds",
        "An ordinal model gives each predictor one odds ratio for every cut of the scale, so its dots, one "
        "for each cut, should lie close together. A warning needs Brant's test to be significant and the "
        "cuts to differ by enough to matter.",
    ),
}


@dataclass(frozen=True)
class Verdict:
    """One check in words."""

    key: str
    title: str
    sentence: str
    guide: str
    check: Check


def findings(diagnosis: Diagnosis) -> list[Verdict]:
    """Warnings first, and checks that do not apply last."""
    lines = [
        Verdict(key, _ABOUT[key][0], _sentence(check, diagnosis.model), _ABOUT[key][1], check)
        for key, check in diagnosis.checks.items()
    ]
    return sorted(lines, key=lambda line: list(STATUS_NAMES).index(line.check.status))


def diagnosis_verdict(diagnosis: Diagnosis) -> str:
    statuses = [check.status for check in diagnosis.checks.values()]
    run = counted(len(statuses) - statuses.count("skipped"), "check")
    if warnings := [_ABOUT[key][0].lower() for key in diagnosis.warnings]:
        verb = "needs" if len(warnings) == 1 else "need"
        return f"{len(warnings)} of {run} {verb} a look: {listed(warnings)}."
    if unchecked := diagnosis.model.method.why_not("diagnostics"):
        return unchecked
    notes = statuses.count("note")
    return f"No warning from {run}." + (f" {counted(notes, 'point')} worth knowing." if notes else "")


def diagnosis_basis(diagnosis: Diagnosis) -> str:
    """What the checks were run on."""
    model = diagnosis.model
    rows = f"Checked on {model.cases.counted(model.n)}"
    if model.problem.completed:
        rows += " as first imputed (imputed values follow the model, so they can hide its faults)"
    run = {key for key, check in diagnosis.checks.items() if check.status != "skipped"}
    checked = model.method.words.checked if run - {"events", "missing"} else ""  # those two need no fit
    return f"{rows}, with {checked}." if checked else f"{rows}."


def _adjusted(score_test: ScoreTest, tests: int) -> str:
    return f"{'adjusted ' * (tests > 1)}{p_phrase(score_test.adjusted_p)}"


@singledispatch
def _sentence(check: Check, model: Model) -> str:
    raise NotImplementedError(type(check))


@_sentence.register
def _(check: Skipped, model: Model) -> str:
    return check.reason


@_sentence.register
def _(check: Events, model: Model) -> str:
    # Rounded down, so that 9.96 never reads as the ten that it falls short of.
    tenths = int(check.per_coefficient * 10)
    each = fixed(tenths / 10, 1) if tenths else "under 0.1"
    facts = (
        f"{counted(check.counts[check.rarest], 'case')} of {quoted(check.rarest)} for "
        f"{counted(check.coefficients, 'coefficient')}: {each} each"
    )
    if check.status == "fine":
        return f"{facts}, which is enough."
    if model.method.penalised:
        return (
            f"{facts}, short of the usual {ENOUGH}. This model's penalty steadies the estimates, but cannot "
            "make up for the missing cases."
        )
    if check.status == "note":
        return f"{facts}, short of the usual {ENOUGH}. Add no more predictors."
    return f"{facts}, far short of the usual {ENOUGH}. Estimates may be too large; use fewer predictors."


@_sentence.register
def _(check: Separation, model: Model) -> str:
    if check.notice is None:
        return "The outcomes overlap, so every coefficient has a finite estimate."
    if not check.sparse:
        return check.notice.message
    rows = counted(check.counts.loc[list(check.sparse)].to_numpy().sum(), "row")
    verb = "is a sparse level" if len(check.sparse) == 1 else "are sparse levels"
    levels = named(model.naming.level(str(check.column), level) for level in check.sparse)
    return check.notice.message + f" {levels} {verb} of {quoted(str(check.column))} ({rows})."


@_sentence.register
def _(check: Collinearity, model: Model) -> str:
    name, worst = next(iter(check.predictors.items()))
    high = [name for name, value in check.predictors.items() if value >= HIGH]
    sentences = [check.aliased.message] if check.aliased else []
    if high:
        verb = "repeats" if len(high) == 1 else "repeat"
        effect = (
            "The penalty steadies the estimates."
            if model.method.shrinks
            else "Their separate effects are unsure."
        )
        sentences.append(
            f"{named(high)} largely {verb} other predictors (variance inflated up to {number(worst, 3)} "
            f"times). {effect}"
        )
    if sentences:
        return " ".join(sentences)
    if check.status == "note":
        return (
            f"Overlap with other predictors inflates the variance of {quoted(name)} {fixed(worst, 1)} times."
        )
    own = ", apart from their own powers and interactions" * (len(model.spec.terms) > len(check.predictors))
    return f"No predictor repeats the others: the largest variance inflation is {fixed(worst)}{own}."


@_sentence.register
def _(check: Linearity, model: Model) -> str:
    first, tests = check.bends[0], len(check.bends)
    straight = all(shape.straight for shape in check.bends)
    form = f"a straight line in the {model.method.scale.name}" if straight else "the model's shape"
    if bent := list(dict.fromkeys(shape.column for shape in check.bends if shape.score_test.matters)):
        verb, which = ("bends", "") if len(bent) == 1 else ("bend", "smallest ")
        return f"{named(bent)} {verb} away from {form} ({which}{_adjusted(first.score_test, tests)})."
    if first.score_test.significant:
        return f"{quoted(first.column)} bends away from {form}, but by too little to matter."
    columns = dict.fromkeys(shape.column for shape in check.bends)
    who = named(columns, last="or") if len(columns) < 4 else f"any of {len(columns)} numeric predictors"
    return f"No clear sign that {who} bends away from {form}."


@_sentence.register
def _(check: Interactions, model: Model) -> str:
    first, tried = check.pairs[0], counted(len({pair.term for pair in check.pairs}), "pair")
    rest = (
        f" Not tried: {counted(check.untried, 'pair')} needing over {MOST_DF} coefficients or outside the "
        f"{MOST_PREDICTORS} strongest predictors."
        if check.untried
        else ""
    )
    if terms := list(dict.fromkeys(pair.term for pair in check.pairs if pair.score_test.matters)):
        one, other = (quoted(variable.column) for variable in first.term)
        more = (
            f" Also worth a look: {named((term_label(term, model.naming) for term in terms[1:]), most=4)}."
            if terms[1:]
            else ""
        )
        p = _adjusted(first.score_test, len(check.pairs))
        return f"The effect of {one} seems to depend on {other} ({p}, {tried} tried).{more}{rest}"
    if first.score_test.significant:
        pair = quoted(term_label(first.term, model.naming))
        return f"{pair} is significant, but too small to matter ({tried} tried).{rest}"
    return f"No interaction stands out ({tried} tried).{rest}"


@_sentence.register
def _(check: Influence, model: Model) -> str:
    if not check.influential:
        return f"No single row steers the fit: the largest Cook's distance is {number(check.max_cook, 2)}."
    rows = listed((str(row + 1) for row in check.influential), most=5)
    who = f"Row {rows} steers" if len(check.influential) == 1 else f"Rows {rows} each steer"
    cook = number(check.rows.cook[check.rows.influential].max(), 2)
    return (
        f"{who} the fit (Cook's distance {'up to ' * (len(check.influential) > 1)}{cook}). "
        "Look here first: one bad row can set off the other checks."
    )


@_sentence.register
def _(check: SetInfluence, model: Model) -> str:
    return sets_verdict(check)


@_sentence.register
def _(check: Residuals, model: Model) -> str:
    first = check.fits[0]
    p = _adjusted(first.score_test, len(check.fits))
    if first.score_test.matters:
        worst = first.bins.iloc[int((first.bins.residual.abs() - first.bins.reach).argmax())]
        return (
            f"The probabilities are off in places ({p}): where the model expects "
            f"{quoted(fit_words(model, first.outcome))} "
            f"in {percent(worst.probability)} of cases, it occurs in "
            f"{percent(worst.probability + worst.residual)}. "
            "A curve, an interaction or a predictor may be missing."
        )
    if first.score_test.significant:
        return "Events stray from what the model expects, but by too little to matter."
    return f"No clear gap between expected and observed events, from low probabilities to high ({p})."


@_sentence.register
def _(check: Missing, model: Model) -> str:
    unplaced = "".join(
        f" {quoted(name)} is missing in {counted(rows, 'more row' if at else 'row')}, "
        "which cannot be used or compared."
        for at, (name, rows) in enumerate(check.unplaced.items())
    )
    if check.imputed and not check.lost:
        return f"No row was lost: {check.imputed:,} that lack a predictor are kept by imputation.{unplaced}"
    if not check.lost:
        return f"No row was lost to a missing predictor.{unplaced}"
    lost = (
        f"Missing cells in {named(check.by_column, most=4)} leave out {check.lost:,} of "
        f"{counted(check.offered, 'row' if not model.cases.sample_design.has_trials else 'trial')} "
        f"({percent(check.lost / check.offered)})."
    )
    if "lost" not in check.shares.index:
        return f"{lost}{unplaced}"
    shares = check.shares[check.level]
    test = f" ({p_phrase(check.score_test.adjusted_p)})" if check.score_test else ""
    compared = (
        f"{quoted(class_words(model, check.level))} in {percent(shares['lost'])} of them and "
        f"{percent(shares['kept'])} of the rest{test}"
    )
    ending = ", so the rows fitted are not typical." if check.status == "warning" else "."
    return f"{lost} The outcome is {compared}{ending}{unplaced}"


@_sentence.register
def _(check: Proportional, model: Model) -> str:
    return proportional_odds_verdict(check.found, model.naming)
