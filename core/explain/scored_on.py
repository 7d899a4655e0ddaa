"""Which rows, which weights and which prevalence a figure is for.

Every such label is made here, from the scores that give the figure, so the two cannot part.
"""

from collections.abc import Iterable, Iterator, Mapping

from ..errors import counted
from ..evaluate.assessment import ROW_SETS, SECOND_FILE
from ..evaluate.scores import ScoredCases, Scores
from ..model.methods import method_named
from ..model.spec import Spec
from .attribution import attributed
from .numbers import count, cutoff_text, percent, plain
from .sheet import Heading, named_heading

_PLACES = {"cross_validated": "in cross-validation"} | dict.fromkeys(SECOND_FILE, "in the second file")
_SHARED = "that the models share"


def prevalence_text(prevalence: float) -> str:
    """With the digits that were typed, so that 0.25% is not 0.2%."""
    exact = float(f"{100 * prevalence:.3g}")
    return percent(prevalence) if exact == round(exact, 1) and exact >= 0.1 else f"{plain(exact)}%"


def _prevalence(scores: Scores) -> str:
    if scores.prevalence is None or not scores.reweighted:
        return ""
    return f"a prevalence of {prevalence_text(scores.prevalence)}"


def set_name(scores: ScoredCases) -> str:
    """Such as "Test", for a heading or a button."""
    return scores.cases.role.capitalize() if scores.row_set == "train" else ROW_SETS[scores.row_set]


def set_rows(scores: ScoredCases) -> str:
    """Such as "test rows"."""
    return f"{set_name(scores).lower()} rows"


def rows_name(scores: ScoredCases) -> str:
    """`set_rows`, which says if they are only those that the models share."""
    return set_rows(scores) + f" {_SHARED}" * scores.shared


def on_rows(scores: ScoredCases) -> str:
    """Such as "On test rows", to open a sentence."""
    if scores.row_set not in _PLACES:
        return f"On {rows_name(scores)}"
    return _PLACES[scores.row_set].capitalize() + f", on rows {_SHARED}" * scores.shared


def weighted(scores: ScoredCases) -> str:
    """Such as " with the sampling weights", for a figure that a prevalence does not change."""
    if isinstance(scores, Scores) and scores.as_new_groups:
        return " for new groups"
    return " with the sampling weights" * scores.cases.sample_design.has_sampling_weights


def in_population(scores: Scores) -> str:
    """As `weighted`, for a figure that depends on how common the event is."""
    real = _prevalence(scores)
    return f" at {real}" if real else weighted(scores)


def on_population(scores: Scores) -> str:
    """Such as "On test rows at a prevalence of 2.0%"."""
    return on_rows(scores) + in_population(scores)


def at_cutoff(scores: Scores, cutoff: float) -> str:
    """Such as "a cutoff of 0.5 and a prevalence of 2.0%"."""
    real = _prevalence(scores)
    return f"a cutoff of {cutoff_text(cutoff)}{f' and {real}' if real else weighted(scores)}"


def _unit(scores: ScoredCases) -> str:
    return "trial" if scores.cases.sample_design.has_trials else "row"


def size_heading(scores: Iterable[ScoredCases]) -> Heading:
    """Over the sizes of these sets, which with events out of trials count the trials."""
    return Heading("Trials") if {_unit(one) for one in scores} == {"trial"} else named_heading("n")


def shifted_to(spec: Spec) -> str:
    """Such as " at a real prevalence of 2.0%", for the probabilities of a model that was shifted to it."""
    if spec.prevalence is None or method_named(spec.method).given or spec.is_recalibrated:
        return ""
    return f" at a real prevalence of {prevalence_text(spec.prevalence)}"


def observed(scores: ScoredCases) -> str:
    """Such as "538 training rows": how many were seen, whatever they weigh. Not for test rows."""
    return scores.cases.counted(scores.size, _unit(scores)) + f" {_SHARED}" * scores.shared


def observed_in_set(scores: ScoredCases) -> str:
    """`observed`, under the name of any set: "230 test rows"."""
    if scores.row_set == "train":
        return observed(scores)
    return counted(scores.size, f"{set_name(scores).lower()} {_unit(scores)}") + f" {_SHARED}" * scores.shared


def population(scores: Scores) -> str:
    """Such as "1,000 real cases": what a top N, a total cost or a decile is out of.

    Empty where that is just the rows.
    """
    if not scores.reweighted and not scores.cases.sample_design.has_sampling_weights:
        return ""
    total = round(scores.thresholds.events + scores.thresholds.non_events, 6)
    return f"{count(total)} {'real' if scores.reweighted else 'weighted'} cases"


def population_note(scores: Scores, figures: str) -> str:
    """`figures` names what is counted in `population`, such as "Cases and events"."""
    if not (cases := population(scores)):
        return ""
    real = _prevalence(scores)
    return f"{figures} are out of {cases}, {f'at {real}' if real else 'by the sampling weights'}."


def weighting_note(scores: Iterable[Scores], figures: str = "", counts: bool = False) -> str:
    """For one model's sets of rows. `figures` names those that a prevalence changes, if not all.

    `counts` says that counts stand beside them, which a reader may check them against.
    """
    return " ".join(_weighting(list(scores), figures, counts))


def models_note(scores: Mapping[str, Iterable[Scores]], figures: str = "", counts: bool = False) -> str:
    """`weighting_note` by model name. Each sentence names its models, unless it holds for all."""
    sets = {name: list(own) for name, own in scores.items()}
    some = any(one.reweighted for own in sets.values() for one in own)
    sentences = {name: list(_weighting(own, figures, counts)) for name, own in sets.items()}
    for name, own in sets.items():
        if some and not any(one.reweighted or one.cases.sample_design.has_sampling_weights for one in own):
            sentences[name].append(f"{figures or 'Figures'} are for the sample's own event rate.")
    return " ".join(attributed(sentences))


def _weighting(sets: list[Scores], figures: str, counts: bool) -> Iterator[str]:
    external = next((one for one in sets if one.row_set in SECOND_FILE), None)
    if any(one.cases.sample_design.has_sampling_weights for one in sets):
        yield "Figures use the sampling weights; intervals rest on the rows observed."
        if external and not external.cases.sample_design.has_sampling_weights:
            yield "The second file is unweighted."
    if any(one.as_new_groups for one in sets):
        yield "Every row is scored as if its group were new, with no use of that group's own intercept."
    subject = "Counts are as observed; other figures" if counts else figures or "Figures"
    if real := next(filter(None, map(_prevalence, sets)), ""):
        yield f"{subject} are for {real}."
        if external and not external.reweighted and len(external.cases):
            yield f"The second file keeps its own event rate, {percent(external.event_rate().value)}."
    if counts and (repeats := max((one.repeats for one in sets), default=1)) > 1:
        yield f"Cross-validated counts are means of {repeats} repeats."
