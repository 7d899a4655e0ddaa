"""What pages call outcomes and coefficients. R's spellings stay in the JSON."""

from collections.abc import Iterator
from dataclasses import replace

from ..design.matrix import DesignColumn, Part
from ..model.fitted import Model
from ..model.parameters import Parameter
from ..model.scoring_model import ScoringModel
from ..model.spec import Spec
from ..prepare.steps import fill_caveat
from ..table.naming import Naming
from ..table.table import Table
from .numbers import number
from .scored_on import prevalence_text


def event_name(spec: Spec) -> str:
    """Of a model of several classes, which has no event, the outcome."""
    return spec.class_name(spec.event) if spec.event else spec.outcome


def class_words(model: Model | ScoringModel, level: str) -> str:
    """A class by its label where it has one, such as "passing"; otherwise such as "passed = 1"."""
    return class_in(model.spec, level, model.naming)


def class_in(spec: Spec, level: str, naming: Naming) -> str:
    if spec.has_trials:
        return replace(spec, outcome=naming.column(spec.outcome)).class_name(level)
    return naming.outcome(spec.outcome, level)


def event_words(model: Model | ScoringModel) -> str:
    """Of a model of several classes, which has no event, the outcome."""
    return class_words(model, model.spec.event) if model.spec.event else outcome_words(model)


def outcome_words(model: Model | ScoringModel) -> str:
    return model.naming.column(model.spec.outcome)


def level_words(model: Model | ScoringModel, level: str) -> str:
    """A class alone, where the outcome has been named."""
    return model.naming.level(model.spec.outcome, level)


def outcome_note(model: Model | ScoringModel) -> str:
    """What the model predicts, as every output names it."""
    spec, classes = model.spec, model.classes
    if model.method.ordered:
        return f"Order of {spec.outcome}: {' < '.join(classes)}."
    if not model.method.single_score:
        return f"Base class: {spec.outcome} = {classes[0]}."
    if spec.weighting and spec.has_trials:
        return f"Events: {spec.outcome} out of {spec.weighting.column} trials."
    return f"Event: {event_name(spec)}."


def option_notes(model: Model) -> Iterator[str]:
    """A sentence for each choice that a reader of the estimates must know of."""
    spec = model.spec
    if spec.weighting and not spec.has_trials:
        yield f"{spec.weighting.kind.title()} weights: {spec.weighting.column}."
    if spec.subset:
        yield f"Subset: {spec.subset.describe()}."
    if model.estimate.penalty is not None:
        path = model.estimate.path
        chosen = f"chosen by {path.folds}-fold cross-validation" if path else "as given"
        yield f"Penalty: {number(model.estimate.penalty, 3)}, {chosen}."
    if spec.prevalence is not None and not model.method.given:
        yield (
            f"The intercept is shifted by {number(model.shift)} to a prevalence of "
            f"{prevalence_text(spec.prevalence)}; measures of fit are the sample's."
        )
    if model.has_errors:
        yield from filter(
            None, [spec.search.caveat(spec.terms) if spec.search else "", fill_caveat(model.learnt)]
        )


def class_names(model: Model | ScoringModel) -> list[str]:
    return list(map(model.spec.class_name, model.classes))


def described(table: Table, column: str) -> str:
    """A column's name, with its label where it has one; the label alone where that holds the name."""
    label = table.labels.get(column, "")
    if column.casefold() in label.casefold().replace(",", " ").split():
        return label
    return f"{column} ({label})" if label else column


def class_label(table: Table, spec: Spec, level: str) -> str:
    """A class in words where it has a label, such as "passing"; otherwise such as "passed = 1"."""
    return (not spec.has_trials and table.level_label(spec.outcome, level)) or spec.class_name(level)


def coefficient_label(column: DesignColumn) -> str:
    return " × ".join(map(_part_label, column.parts)) or "Intercept"


def parameter_label(parameter: Parameter) -> str:
    if parameter.column is None:
        return f"Threshold: {parameter.below} | {parameter.level}"
    label = coefficient_label(parameter.column)
    return f"{label} ({parameter.level} vs {parameter.below})" if parameter.level else label


def _part_label(part: Part) -> str:
    if not part.is_level:
        return f"{part.variable.name}, part {part.suffix}" if part.suffix else part.variable.name
    versus = "" if part.reference is None else f" vs {part.reference}"
    return f"{part.variable.column}: {part.suffix}{versus}"
