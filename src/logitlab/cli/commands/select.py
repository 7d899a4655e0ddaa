"""Search among the terms of a formula."""

from argparse import ArgumentParser, Namespace

from core.design.formula import parse_formula
from core.design.terms import backticked, term_name
from core.errors import InputError
from core.evaluate.assessment import Assessment
from core.explain.compare.search_sheets import path_sheet, search_verdict
from core.model.fitting import divide, fit_model
from core.model.search_spec import CRITERIA, DIRECTIONS
from core.search.path import Path, SearchStep
from core.search.searching import run_search, search_in, usual_criterion
from core.sections.estimates import ESTIMATES
from core.sections.fit import FIT

from ..analysis import add_analysis_arguments, heading_output, with_groups
from ..evaluation import reserved_columns
from ..files import table_of
from ..model_options import spec_of
from ..output import Output
from ..progress import doing
from ..projects import chosen_models
from ..sections import output_of, scored_subject, unasked_output


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis_arguments(parser)
    group = parser.add_argument_group("search")
    group.add_argument("--search", default="backward", choices=DIRECTIONS, help="default %(default)s")
    group.add_argument("--by", choices=CRITERIA, help="default aic, or p where the rows are grouped")
    group.add_argument(
        "--lock", metavar="TERM", action="append", default=[], help="keep a term in every model (repeatable)"
    )
    group.add_argument("--step", metavar="N", type=int, help="report this step of the path, not the best")


def run(options: Namespace) -> Output:
    if len(options.formula or options.model) > 1:
        raise InputError("`select` takes one formula, which holds every candidate term.")
    table = table_of(options)
    spec, guesses = (
        spec_of(options, table, options.formula[0], reserved_columns(options))
        if options.formula
        else (chosen_models(options)[0].spec, ())
    )
    spec, split = with_groups(options, spec)
    typed = (backticked(text) if text in table.columns else text for text in options.lock)
    formulas = (f"{backticked(spec.outcome)} ~ {text}" for text in typed)
    locked = [term for formula in formulas for term in parse_formula(formula, table.frame).terms]
    training, held_out = divide(table, spec, split)
    search = search_in(spec, options.search, options.by or usual_criterion(spec), locked)
    with doing("Searching") as progress:
        path = run_search(table, spec, search, training, progress)
    step = _step_numbered(path, options.step)
    assessment = Assessment(fit_model(table, path.spec_at(step), path.cases), split, training, held_out)
    found = Output(
        {"selected": sorted(map(term_name, step.terms)), "path": [_record(step) for step in path.steps]},
        [search_verdict(path), path_sheet(path)],
        [*table.notices, *guesses, *path.notices, *assessment.notices],
    )
    subject = scored_subject(assessment, options)
    return (
        found
        + heading_output(assessment)
        + output_of([ESTIMATES, FIT], subject)
        + unasked_output(subject, options, of_model=False)
    )


def _step_numbered(path: Path, number: int | None) -> SearchStep:
    step = path.step_near(number)
    if number not in (None, step.number):
        raise InputError(f"The path has no step {number} that can be kept; the nearest is {step.number}.")
    return step


def _record(step: SearchStep) -> dict[str, object]:
    added = step.changed in step.terms
    changed = step.changed and term_name(step.changed)
    return {
        "step": step.number,
        "added": changed if added else None,
        "removed": None if added else changed,
        "p": step.p,
        "aic": step.aic,
        "bic": step.bic,
        "separated": step.separated,
        "terms": [term_name(term) for term in step.terms],
    }
