"""The tables that describe one fitted model."""

from collections.abc import Iterator

import numpy as np

from ..design.matrix import DesignColumn
from ..model.fitted import Model
from ..model.measures import RESIDUAL_KEYS
from .names import coefficient_label, event_name
from .numbers import (
    count,
    fixed,
    interval_name,
    number,
    p_phrase,
    p_value,
    proportion,
    ratio,
    star_legend,
    stars,
)
from .sheet import LIMITS, Cell, Format, Heading, Sheet, figure, named_cell, named_heading, span

R2_KEYS = (
    "r2_mcfadden",
    "r2_mckelvey_zavoina",
    "r2_surrogate",
    "r2_cox_snell",
    "r2_nagelkerke",
    "r2_tjur",
    "r2",
    "r2_adjusted",
)

# (key, format, key of its degrees of freedom, key of its p-value)
_FIT_ROWS: tuple[tuple[str, Format, str, str], ...] = (
    ("aic", fixed, "", ""),
    ("bic", fixed, "", ""),
    ("log_likelihood", fixed, "", ""),
    ("null_deviance", fixed, "df_null", ""),
    ("deviance", fixed, "df_residual", ""),
    ("mean_deviance", number, "", ""),
    ("lr_statistic", fixed, "lr_df", "lr_p"),
    ("sigma", number, "df_residual", ""),
    ("f_statistic", fixed, "f_df", "f_p"),
    ("iterations", count, "", ""),
)


def coefficient_sheet(model: Model) -> Sheet:
    ratios, interval = model.method.has_odds_ratios, interval_name(model.spec.confidence)
    headings = [
        Heading("Term"),
        named_heading("estimate"),
        named_heading("se"),
        Heading(model.inference.statistic_name, "statistic"),
        named_heading("p"),
        *([named_heading("odds_ratio")] if ratios else []),
        Heading(interval, "interval", LIMITS),
    ]
    rows: list[list[Cell]] = []
    previous = model.design.columns[0]
    for column, found in zip(model.design.columns, model.coefficients.to_dict("records"), strict=True):
        if column.term != previous.term:
            rows.extend(_reference_rows(column, ratios))
        previous = column
        label = Cell(coefficient_label(column))
        if np.isnan(found["estimate"]):
            rows.append([label, Cell("aliased", quiet=True), *[Cell()] * (len(headings) - 2)])
            continue
        p = Cell(p_value(found["p"]), (found["p"],), stars(found["p"]))
        row = [label, figure(found["estimate"]), figure(found["se"]), figure(found["statistic"], fixed), p]
        if ratios:
            row += [
                figure(found["odds_ratio"], ratio, strong=bool(column.parts)),
                span(found["odds_ratio_low"], found["odds_ratio_high"], ratio),
            ]
        else:
            row.append(span(found["ci_low"], found["ci_high"]))
        rows.append(row)
    baseline = " The intercept's “odds ratio” is the odds when every term is 0." if ratios else ""
    note = f"Event: {event_name(model.spec)}. {model.inference.description}; {star_legend()}.{baseline}"
    return Sheet("Coefficients", headings, rows, note)


def _reference_rows(column: DesignColumn, ratios: bool) -> Iterator[list[Cell]]:
    if len(column.parts) == 1 and (reference := column.parts[0].reference) is not None:
        label = Cell(f"{column.parts[0].variable.column}: {reference}", quiet=True)
        baseline = [Cell("1", (1.0,), quiet=True)] if ratios else []
        yield [
            label,
            Cell("reference", help="reference", quiet=True),
            Cell(),
            Cell(),
            Cell(),
            *baseline,
            Cell(),
        ]


def fit_sheet(model: Model) -> Sheet:
    measures, rows = model.measures, [[named_cell("n"), figure(model.n, count), Cell()]]
    for key, show, df, p in _FIT_ROWS:
        if key in measures:
            details = [f"{count(measures[df])} df"] if df else []
            if p and not np.isnan(measures[p]):
                details.append(p_phrase(measures[p]))
            rows.append([named_cell(key), figure(measures[key], show), Cell(", ".join(details), quiet=True)])
    headings = [Heading("Measure"), Heading("Training rows"), Heading("", is_text=True)]
    return Sheet("Fit", headings, rows, likelihood_note(model))


def likelihood_note(model: Model) -> str:
    if model.method.likelihood == "normal":
        return "A linear model's AIC and BIC cannot be compared with a logistic model's."
    if model.method.penalised:
        return (
            "Log-likelihood, deviance, AIC and BIC are those of the ordinary likelihood at its maximum "
            "or supremum."
        )
    return ""


def r2_sheet(model: Model) -> Sheet:
    rows = [
        [named_cell(key), figure(model.measures[key], proportion)] for key in R2_KEYS if key in model.measures
    ]
    return Sheet("R²", [Heading("Measure"), Heading("Training rows")], rows)


def residual_sheet(model: Model) -> Sheet:
    name = Cell("Residuals") if model.method.likelihood == "normal" else named_cell("residuals")
    cells = [figure(model.measures[key], lambda value: fixed(value, 3)) for key in RESIDUAL_KEYS]
    headings = [Heading(label) for label in ("", "Min", "Q1", "Median", "Q3", "Max")]
    return Sheet("Residual quartiles", headings, [[name, *cells]])
