"""The tables that describe one fitted model."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from ...design.matrix import DesignColumn
from ...model.fitted import Model
from ...model.measures import RESIDUAL_KEYS
from ...model.parameters import Parameter
from ..intervals import f_note, penalty_note
from ..names import coefficient_label, level_words, option_notes, outcome_note, outcome_words, parameter_label
from ..numbers import count, fixed, interval_name, number, p_phrase, proportion, ratio
from ..sheet import LIMITS, Cell, Format, Heading, Sheet, figure, named_cell, named_heading, span
from ..significance import legend_of, p_cell
from .effects import holds_when, interacting_curves
from .knots import knots_notes

R2_KEYS = (
    "r2_mcfadden",
    "r2_mckelvey_zavoina",
    "r2_surrogate",
    "r2_cox_snell",
    "r2_nagelkerke",
    "r2_marginal",
    "r2_conditional",
    "r2_tjur",
    "r2",
    "r2_adjusted",
)

# (key, format, key of its degrees of freedom, key of its p-value)
_FIT_ROWS: tuple[tuple[str, Format, str, str], ...] = (
    ("trials", count, "", ""),
    ("sets", count, "", ""),
    ("informative_sets", count, "", ""),
    ("penalty", number, "", ""),
    ("nonzero", count, "", ""),
    ("aic", fixed, "", ""),
    ("bic", fixed, "", ""),
    ("log_likelihood", fixed, "", ""),
    ("minus_2ll", fixed, "", ""),
    ("null_deviance", fixed, "df_null", ""),
    ("deviance", fixed, "df_residual", ""),
    ("mean_deviance", number, "", ""),
    ("lr_statistic", fixed, "lr_df", "lr_p"),
    ("wald_statistic", fixed, "wald_df", "wald_p"),
    ("hosmer_lemeshow", fixed, "hosmer_lemeshow_df", "hosmer_lemeshow_p"),
    ("sigma", number, "df_residual", ""),
    ("f_statistic", fixed, "f_df", "f_p"),
    ("iterations", count, "", ""),
)

_WIDEST = 1e6  # an odds ratio's upper limit over its lower


def coefficient_sheet(model: Model, with_rows: bool = False, *, brief: bool = False, vs: str = "vs") -> Sheet:
    """`with_rows` allows a single row's value, which a spline's knot may be.

    A `brief` one shows no baseline, nor limits too far apart to read. Its download keeps their numbers.
    """
    headings, previous = _coefficient_headings(model), Parameter(DesignColumn(()))
    rows = []
    for parameter, found in zip(model.parameters, model.coefficients.to_dict("records"), strict=True):
        opening = list(_opening_rows(model, previous, parameter, brief, vs))
        for cells in (*opening, _coefficient_cells(model, parameter, found, brief, vs)):
            # A subheading has only its first cell.
            shown = headings if len(cells) > 1 else {"term": None}
            rows.append([cells.get(key, Cell()) for key in shown])
        previous = parameter
    note = " ".join([_coefficient_note(model, brief), *knots_notes(model.design, with_rows, model.naming)])
    return Sheet("Coefficients", list(headings.values()), rows, note)


def estimates_sheet(model: Model) -> Sheet:
    """What is known at once, while profile intervals are still being worked out."""
    rows = [
        [Cell(parameter_label(parameter, model)), figure(estimate, number)]
        for parameter, estimate in zip(model.parameters, model.estimates, strict=True)
    ]
    headings = [Heading("Term"), named_heading("estimate")]
    return Sheet("Estimates so far", headings, rows, outcome_note(model))


def _coefficient_headings(model: Model) -> dict[str, Heading]:
    headings = {"term": Heading("Term"), "estimate": named_heading("estimate")}
    if model.has_errors:
        statistic = Heading(model.inference.statistic_name, "statistic")
        headings["se"] = named_heading("se")
        if model.has_textbook_errors:
            headings |= {
                "se": Heading("Robust error", "robust_errors"),
                "se_textbook": named_heading("se_textbook"),
            }
        headings |= {"statistic": statistic, "p": named_heading("p")}
    if model.method.has_odds_ratios:
        headings["odds_ratio"] = named_heading("odds_ratio")
    if model.estimate.intercepts:
        headings["odds_ratio"] = Heading("Odds ratio in a group", "odds_ratio")
    if model.has_errors:
        headings["interval"] = Heading(interval_name(model.spec.confidence), "interval", LIMITS)
    return headings


def _opening_rows(
    model: Model, previous: Parameter, parameter: Parameter, brief: bool, vs: str
) -> Iterator[dict[str, Cell]]:
    """The subheading or reference level that comes before a parameter's own row."""
    column = parameter.column
    if column is None:
        if previous.column is not None:
            yield {"term": Cell("Thresholds", help="threshold")}
    elif parameter.level != previous.level:
        level, below = level_words(model, parameter.level), level_words(model, parameter.below)
        yield {"term": Cell(f"{outcome_words(model)}: {level} {vs} {below}")}
    elif len(column.parts) == 1 and previous.column and column.term != previous.column.term:
        (part,) = column.parts
        if part.reference is not None:
            naming, name = model.naming, part.variable.column
            yield {
                "term": Cell(
                    f"{naming.column(name)}: {naming.level(name, part.reference)}", quiet=True, folded=brief
                ),
                "estimate": Cell("reference", help="reference", quiet=True),
                "odds_ratio": Cell("1", (1.0,), quiet=True),
            }


def _coefficient_cells(
    model: Model, parameter: Parameter, found: Mapping[Hashable, float], brief: bool, vs: str
) -> dict[str, Cell]:
    column, estimate, p = parameter.column, found["estimate"], found["p"]
    label = Cell(f"{level_words(model, parameter.below)} | {level_words(model, parameter.level)}")
    if column:
        name = coefficient_label(column) if model.naming.labels or model.naming.level_labels else ""
        label = Cell(coefficient_label(column, model.naming, vs), below=holds_when(model, column), name=name)
    if np.isnan(estimate):
        return {"term": label, "estimate": Cell("aliased", quiet=True)}
    cells = {"term": label, "estimate": figure(estimate), "se": figure(found["se"])}
    if "se_textbook" in found:
        cells["se_textbook"] = replace(figure(found["se_textbook"]), quiet=True)
    if model.method.shrinks and not estimate:
        return cells | {"estimate": Cell("0 (left out)", (0.0,), quiet=True)}
    if column is None:  # a threshold of 0 is no hypothesis
        return cells
    cells |= {"statistic": figure(found["statistic"], fixed), "p": p_cell(model, p)}
    if not model.method.has_odds_ratios:
        return cells | {"interval": span(found["ci_low"], found["ci_high"])}
    if column.is_curve_piece or interacting_curves(model, column):
        return cells
    odds, low, high = found["odds_ratio"], found["odds_ratio_low"], found["odds_ratio_high"]
    if brief and not column.parts:
        return cells | {"odds_ratio": Cell("", (odds,)), "interval": Cell("", (low, high))}
    too_wide = brief and high > _WIDEST * low
    return cells | {
        "odds_ratio": figure(odds, ratio, strong=bool(column.parts)),
        "interval": Cell("very wide", (low, high), quiet=True) if too_wide else span(low, high, ratio),
    }


def _coefficient_note(model: Model, brief: bool) -> str:
    method = model.method
    tests = (
        model.why_no_errors or f"{'; '.join(filter(None, [model.inference.description, legend_of(model)]))}."
    )
    intercept = "The intercept's “odds ratio” is the odds when every term is 0."
    reading = method.words.reading or intercept * (method.has_odds_ratios and not brief)
    return " ".join(filter(None, [outcome_note(model), tests, reading, *option_notes(model)]))


def _rows_heading(model: Model) -> Heading:
    return Heading(f"{model.cases.role.capitalize()} rows")


def fit_sheet(model: Model, measures: Mapping[str, float]) -> Sheet:
    rows = [[named_cell("n"), figure(model.n, count), Cell()]]
    for key, show, df, p in _FIT_ROWS:
        if key in measures:
            details = [f"{count(measures[df])} df"] if df in measures else []
            if p and not np.isnan(measures[p]):
                details.append(p_phrase(measures[p]))
            rows.append([named_cell(key), figure(measures[key], show), Cell(", ".join(details), quiet=True)])
    headings = [Heading("Measure"), _rows_heading(model), Heading("", is_text=True)]
    return Sheet("Fit", headings, rows, likelihood_note(model))


def likelihood_note(model: Model) -> str:
    if model.why_no_likelihood:
        return model.why_no_likelihood + f_note(model)
    notes = []
    if model.cases.sample_design.is_clustered:
        tests = "the tests are Wald's" if model.has_errors else "it gives no test"
        notes.append(f"The likelihood, AIC and BIC take rows to be independent, so with clusters {tests}.")
    if model.has_textbook_errors:
        notes.append("The Wald test uses the robust errors, and the F statistic the textbook ones.")
    notes += filter(None, [model.method.words.measures])
    return (" ".join(notes) + f_note(model) + penalty_note(model)).strip()


def r2_sheet(model: Model) -> Sheet:
    rows = [
        [named_cell(key), figure(model.measures[key], proportion)] for key in R2_KEYS if key in model.measures
    ]
    return Sheet("R²", [Heading("Measure"), _rows_heading(model)], rows)


def residual_sheet(model: Model) -> Sheet:
    name = Cell("Residuals") if model.method.least_squares else named_cell("residuals")
    cells = [figure(model.measures.get(key, np.nan), lambda value: fixed(value, 3)) for key in RESIDUAL_KEYS]
    headings = [Heading(label) for label in ("", "Min", "Q1", "Median", "Q3", "Max")]
    return Sheet("Residual quartiles", headings, [[name, *cells]])
