"""What pages call outcomes and coefficients. R's spellings stay in the JSON."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

from ..design.matrix import DesignColumn, Part
from ..errors import quoted
from ..model.class_labels import class_label
from ..model.fitted import Model
from ..model.parameters import Parameter
from ..model.scoring_model import ScoringModel
from ..prepare.steps import fill_caveat
from ..table.cases import Cases
from ..table.naming import NO_LABELS, Naming
from ..table.table import Table
from .model.group_variation import intercepts_note
from .numbers import number
from .scored_on import prevalence_text

# A page asks for one with every notice, and a table can have thousands of columns.
_QUOTERS: WeakKeyDictionary[Table, Callable[[str], str]] = WeakKeyDictionary()


def class_words(model: Model | ScoringModel, level: str) -> str:
    """A class by its label where it has one, such as "passing"; otherwise such as "passed = 1"."""
    return class_label(model.spec, level, model.naming)


def event_words(model: Model | ScoringModel) -> str:
    """Of a model of several classes, which has no event, the outcome."""
    return class_words(model, model.spec.event) if model.spec.event else outcome_words(model)


def target_name(model: Model, outcome: str = "") -> str:
    """What a probability is of: that class, or else the event."""
    return class_words(model, outcome) if outcome else event_words(model)


def outcome_words(model: Model | ScoringModel) -> str:
    return model.naming.column(model.spec.outcome)


def level_words(model: Model | ScoringModel, level: str) -> str:
    """A class alone, where the outcome has been named."""
    return model.naming.level(model.spec.outcome, level)


def outcome_note(model: Model | ScoringModel) -> str:
    """What the model predicts, as every output names it."""
    spec, outcome = model.spec, outcome_words(model)
    classes = class_levels(model)
    if model.method.ordered:
        return f"Order of {outcome}: {' < '.join(classes)}."
    if not model.method.single_score:
        return f"Base class: {outcome} = {classes[0]}."
    if spec.weighting and spec.has_trials:
        return f"Events: {outcome} out of {model.naming.column(spec.weighting.column)} trials."
    return f"Event: {event_words(model)}."


def option_notes(model: Model) -> Iterator[str]:
    """A sentence for each choice that a reader of the estimates must know of."""
    spec = model.spec
    if spec.weighting and not spec.has_trials:
        yield f"{spec.weighting.kind.title()} weights: {model.naming.column(spec.weighting.column)}."
    if model.estimate.intercepts:
        yield intercepts_note(model)
    if spec.subset:
        yield f"Subset: {model.naming.applied(spec.subset).describe()}."
    if model.is_pooled:
        yield f"Pooled over {len(model.estimate.fits):,} imputations."
    if model.estimate.penalty is not None:
        path = model.estimate.path
        chosen = f"chosen by {path.folds}-fold cross-validation" if path else "as given"
        yield f"Penalty: {number(model.estimate.penalty, 3)}, {chosen}."
    yield from (update.sentence for update in spec.updates)
    if spec.prevalence is not None and model.is_shifted:
        yield (
            f"The intercept is shifted by {number(model.shift)} to a prevalence of "
            f"{prevalence_text(spec.prevalence)}; measures of fit are the sample's."
        )
    if model.has_errors:
        yield from filter(
            None, [spec.search.caveat(spec.terms) if spec.search else "", fill_caveat(model.learnt)]
        )


def class_names(model: Model | ScoringModel) -> list[str]:
    return [class_words(model, level) for level in model.classes]


def class_levels(model: Model | ScoringModel) -> list[str]:
    return [level_words(model, level) for level in model.classes]


def capitalised(words: str) -> str:
    """To open a sentence. A first word with capitals of its own, such as pH, stays as it is."""
    return words[0].upper() + words[1:] if words.partition(" ")[0].islower() else words


def question_quoter(table: Table) -> Callable[[str], str]:
    """Puts quotation marks round each column that is a survey's question, or it would break the sentence."""
    if table not in _QUOTERS:
        _QUOTERS[table] = _quoter(table)
    return _QUOTERS[table]


def _quoter(table: Table) -> Callable[[str], str]:
    shown = map(table.naming.column, table.columns)
    questions = sorted((name for name in shown if "?" in name and " " in name), key=len, reverse=True)
    if not questions:
        return lambda text: text
    # What is already in quotation marks, or in a formula's backticks, is passed over.
    pattern = re.compile(rf"“[^“”]*”|`[^`]*`|(?<![\w“])({'|'.join(map(re.escape, questions))})")
    return lambda text: pattern.sub(lambda found: quoted(found[1]) if found[1] else found[0], text)


def with_unit(naming: Naming, column: str) -> str:
    """For the sentence that introduces a column or gives its values, such as "glucose (mg/dl)"."""
    unit = naming.unit(column)
    return naming.column(column) + f" ({unit})" * bool(unit)


def labelled_classes(model: Model, cases: Cases) -> Cases:
    """Only to show: the same cases, with each class under its label."""
    return replace(cases, classes=tuple(level_words(model, level) for level in cases.classes))


def fit_words(model: Model, name: str) -> str:
    """One of the yes/no fits that the checks divide a model into, from its name in the JSON."""
    if not model.method.classes:
        return event_words(model)
    if not (model.naming.labels or model.naming.level_labels):
        return name
    parts, cases = model.method.classes.parts, model.cases
    pairs = zip(
        parts(model.spec.outcome, cases),
        parts(outcome_words(model), labelled_classes(model, cases)),
        strict=True,
    )
    return next(shown for (plain, *_), (shown, *_) in pairs if plain == name)


def coefficient_label(column: DesignColumn, naming: Naming = NO_LABELS, vs: str = "vs") -> str:
    if len(column.parts) == 1 and not (column.parts[0].is_level or column.term[0].transform):
        return with_unit(naming, column.term[0].column)
    return " × ".join(_part_label(part, naming, vs) for part in column.parts) or "Intercept"


def parameter_label(parameter: Parameter, model: Model | ScoringModel) -> str:
    level, below = level_words(model, parameter.level), level_words(model, parameter.below)
    if parameter.column is None:
        return f"Threshold: {below} | {level}"
    label = coefficient_label(parameter.column, model.naming)
    return f"{label} ({level} vs {below})" if level else label


def _part_label(part: Part, naming: Naming, vs: str) -> str:
    column, name = part.variable.column, naming.applied(part.variable).name
    if not part.is_level:
        return f"{name}, part {part.suffix}" if part.suffix else name
    versus = "" if part.reference is None else f" {vs} {naming.level(column, part.reference)}"
    return f"{naming.column(column)}: {naming.level(column, part.suffix)}{versus}"
