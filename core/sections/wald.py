"""Wald χ² and df for each term and coefficient: SPSS's "Variables in the Equation"."""

from collections.abc import Iterator

from ..design.terms import term_label, term_name
from ..explain.infer.contrast_names import on_scale
from ..explain.infer.effect_sheets import note
from ..explain.names import parameter_label
from ..explain.numbers import count, fixed, ratio
from ..explain.sheet import Cell, Heading, Sheet, figure, named_heading
from ..explain.significance import p_cell
from ..infer.wald_tests import WaldRow, wald_tests, why_no_wald_tests
from ..model.fitted import Model
from ..model.parameters import Parameter
from ..model.uncertainty.significance import wald_name
from .blocks import Aggregate, Block, Folded
from .section import Record, Section
from .subject import Subject


def _cells(model: Model, row: WaldRow) -> list[Cell]:
    test = [
        figure(row.test.statistic, lambda x: fixed(x, 3)),
        figure(row.test.df, count),
        p_cell(model, row.test.p),
    ]
    if not isinstance(row.tested, Parameter):
        return [Cell(f"{term_label(row.tested, model.naming)}, as a whole"), Cell(), Cell(), *test, Cell()]
    label = Cell(parameter_label(row.tested, model))
    return [label, figure(row.estimate), figure(row.se), *test, figure(on_scale(model, row.estimate), ratio)]


def _blocks(subject: Subject, rows: list[WaldRow]) -> Iterator[Block]:
    model = subject.model
    statistic = named_heading("wald") if wald_name(model) == "Wald" else Heading("Wald F", "wald")
    headings = [Heading("Term"), Heading("B", "estimate"), named_heading("se"), statistic]
    headings += [
        *map(named_heading, ("df", "p")),
        *[Heading("Exp(B)", "odds_ratio")] * model.method.has_odds_ratios,
    ]
    remark = note(
        model,
        f"Wald tests{f', with {model.errors_name}' if model.robust else ''}.",
        "A term in an interaction is tested where the other predictor is 0 or at its reference level."
        * any(len(term) > 1 for term in model.spec.terms),
    )
    sheet = Sheet("Wald tests", headings, [_cells(model, row)[: len(headings)] for row in rows], remark)
    yield Folded("Wald χ² of each term and coefficient, as in SPSS", [Aggregate(sheet)])


def _record(subject: Subject, rows: list[WaldRow]) -> Record:
    records = [
        {
            "term": row.tested.name if isinstance(row.tested, Parameter) else term_name(row.tested),
            "whole_term": not isinstance(row.tested, Parameter),
            "test": wald_name(subject.model),
            **row.test._asdict(),
        }
        for row in rows
    ]
    return {"wald": records}


WALD = Section(
    name="wald",
    title="Wald tests",
    order=315,
    pages=("model",),
    tab="Fit",
    of_model=True,
    offered=lambda subject: subject.medium == "text" or not why_no_wald_tests(subject.model),
    compute=lambda model, _: wald_tests(model),
    blocks=_blocks,
    record=_record,
)
