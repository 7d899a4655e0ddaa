"""A search in words and as a table."""

import math

from ...design.terms import term_label
from ...errors import counted, listed, named
from ...model.search_spec import CRITERIA, DIRECTIONS
from ...search.path import Path, SearchStep
from ...search.stepwise import LEVEL
from ..numbers import count, fixed, p_value
from ..sheet import Cell, Heading, Sheet, figure, named_heading


def search_verdict(path: Path) -> str:
    search, kept = path.search, path.best.terms
    name = search.name[0].upper() + search.name[1:]
    left_out = [term_label(term, path.naming) for term in search.scope if term not in kept]
    if not left_out:
        return f"{name} keeps every term."
    if not kept:
        return f"{name} keeps no term: none does enough better than the intercept alone."
    return (
        f"{name} keeps {len(kept):,} of {counted(len(search.scope), 'term')}: "
        f"{named(term_label(term, path.naming) for term in kept)}. It leaves out {named(left_out)}."
    )


def step_label(path: Path, step: SearchStep) -> str:
    if path.search.direction == "all":
        return listed((term_label(term, path.naming) for term in step.terms), most=16) or "Intercept only"
    if step.changed is None:
        return f"Start with {counted(len(step.terms), 'term') if step.terms else 'the intercept only'}"
    return f"{'Add' if step.changed in step.terms else 'Remove'} {term_label(step.changed, path.naming)}"


def kept_name(path: Path, step: SearchStep) -> str:
    """The name of the model that keeping this step makes."""
    search = path.search
    name = f"{DIRECTIONS[search.direction]} by {CRITERIA[search.criterion]}"
    if step is path.best:
        return name
    return f"{name}, {counted(step.number, 'term') if search.direction == 'all' else f'step {step.number}'}"


def path_sheet(path: Path) -> Sheet:
    stepwise = path.search.direction != "all"
    criteria = [] if math.isnan(path.best.aic) else ["aic", "bic"]
    headings = [
        Heading("Step" if stepwise else "Terms"),
        Heading("Change" if stepwise else "Best model of this size", is_text=True),
        *([named_heading("p")] if stepwise else []),
        Heading("Coefficients"),
        *map(named_heading, criteria),
        Heading("", is_text=True),
    ]
    rows = []
    for step in path.steps:
        best = step == path.best
        p = Cell() if step.changed is None else figure(step.p, p_value)
        scores = (
            figure(getattr(step, name), fixed, strong=best and name == path.search.criterion)
            for name in criteria
        )
        rows.append(
            [
                Cell(str(step.number), (step.number,)),
                Cell(step_label(path, step), strong=best),
                *([p] if stepwise else []),
                figure(step.width, count),
                *scores,
                Cell("chosen" if best else "separated" if step.separated else "", quiet=not best),
            ]
        )
    return Sheet("Search path", headings, rows, _note(path))


def _note(path: Path) -> str:
    search = path.search
    sentences = [f"{counted(path.tried, 'model')} tried on the same {path.cases.counted(path.cases.n)}."]
    if search.locked:
        sentences.append(f"Locked in: {named(term_label(term, path.naming) for term in search.locked)}.")
    if search.direction != "all":
        rule = f"; a term leaves above {LEVEL} and enters below it" if search.criterion == "p" else ""
        sentences.append(f"{path.test_name} tests, which do not allow for the search{rule}.")
    return " ".join(sentences)
