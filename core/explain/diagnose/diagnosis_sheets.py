"""The tables behind the checks."""

from collections.abc import Sequence

from ...design.terms import term_label
from ...diagnose.check import Check
from ...diagnose.collinearity import Collinearity
from ...diagnose.influence import Influence
from ...diagnose.interactions import Interactions
from ...diagnose.linearity import Linearity
from ...diagnose.matched import SetInfluence
from ...diagnose.missing import Missing
from ...diagnose.proportional import Proportional
from ...diagnose.residuals import Residuals
from ...diagnose.score_test import ScoreTest
from ...errors import counted
from ...model.fitted import Model
from ...table.columns import level_name
from ..model.class_sheets import proportional_odds_sheet
from ..model.matched import sets_sheet
from ..names import fit_words
from ..numbers import count, fixed, number, p_value, percent, proportion
from ..sheet import Cell, Heading, Sheet, figure, named_heading

MOST_LISTED = 10


def in_fit(model: Model, name: str, outcome: str) -> str:
    """A name with the yes/no fit that it concerns, where several classes make several."""
    return name if model.method.single_score else f"{name} ({fit_words(model, outcome)})"


def check_sheet(check: Check, model: Model) -> Sheet | None:
    """None where the sentence and the picture already hold every number."""
    match check:
        case Collinearity():
            return _inflation_sheet(check)
        case Linearity():
            tests = [
                (in_fit(model, model.naming.applied(shape.alternative).name, shape.outcome), shape.score_test)
                for shape in check.bends
            ]
            return _test_sheet("Tests of added curves", "Curve tried", tests)
        case Interactions():
            tests = [
                (in_fit(model, term_label(pair.term, model.naming), pair.outcome), pair.score_test)
                for pair in check.pairs
            ]
            note = f"The first {MOST_LISTED} of {len(tests):,} tests." if len(tests) > MOST_LISTED else ""
            return _test_sheet("Tests of added interactions", "Interaction", tests[:MOST_LISTED], note)
        case Influence():
            return _influence_sheet(check, model)
        case SetInfluence():
            return sets_sheet(check)
        case Residuals():
            tests = [(fit_words(model, binned.outcome), binned.score_test) for binned in check.fits]
            return _test_sheet("Test of the binned residuals", "Outcome", tests)
        case Proportional():
            return proportional_odds_sheet(model, check.found)
        case Missing() if check.lost:
            rows = [
                [Cell(model.naming.full(name)), figure(lost, count), figure(lost / check.offered, percent)]
                for name, lost in check.by_column.items()
            ]
            return Sheet(
                "Missing cells by column", [Heading("Column"), Heading("Rows"), Heading("Share")], rows
            )
    return None


def row_sheet(model: Model, row_id: int) -> Sheet:
    """One row's cells, the model's columns first."""
    frame, spec = model.table.frame, model.spec
    names = dict.fromkeys([spec.outcome, *spec.predictors, *spec.roles])
    shown = list(names | dict.fromkeys(frame.columns[:20]))
    row = frame.loc[[row_id], shown]
    cells = [
        Cell("missing" if row[name].isna().all() else model.naming.level(name, level_name(row[name].iloc[0])))
        for name in shown
    ]
    return Sheet(
        f"Row {row_id + 1}", [Heading(model.naming.column(name), is_text=True) for name in shown], [cells]
    )


def _inflation_sheet(check: Collinearity) -> Sheet:
    table = check.terms
    rows = [
        [Cell(label), figure(gvif, fixed), figure(df, count), figure(factor, fixed)]
        for label, gvif, df, factor in zip(table.label, table.gvif, table.df, table.error_factor, strict=True)
    ]
    headings = [Heading("Term"), *map(named_heading, ("gvif", "added_df", "error_factor"))]
    return Sheet("Variance inflation", headings, rows)


def _test_sheet(title: str, what: str, tests: Sequence[tuple[str, ScoreTest]], note: str = "") -> Sheet:
    headings = [
        Heading(what),
        *map(named_heading, ("score_statistic", "added_df")),
        Heading("p"),
        *map(named_heading, ("holm_p", "departure_size")),
    ]
    rows = [
        [
            Cell(name, strong=one.matters),
            figure(one.statistic, fixed),
            figure(one.df, count),
            figure(one.p, p_value),
            figure(one.adjusted_p, p_value, strong=one.matters),
            figure(one.size, fixed),
        ]
        for name, one in tests
    ]
    return Sheet(title, headings, rows, note)


def _influence_sheet(check: Influence, model: Model) -> Sheet:
    headings = [
        Heading("Row"),
        Heading("Observed"),
        Heading("Fitted probability"),
        *map(named_heading, ("leverage", "standardized_residual", "cook")),
    ]
    rows = [
        [
            Cell(str(row["row_id"] + 1), strong=row["influential"]),
            figure(row["observed"], proportion if model.cases.sample_design.has_trials else count),
            figure(row["probability"], proportion),
            figure(row["leverage"], proportion),
            figure(row["residual"], fixed),
            figure(row["cook"], lambda value: number(value, 3), strong=row["influential"]),
        ]
        for row in check.rows.head(MOST_LISTED).to_dict("records")
    ]
    note = f"The {len(rows)} largest distances among {counted(check.total, 'row')}."
    if not model.cases.sample_design.has_trials and (check.rows.individuals > 1).any():
        note += " Each figure is that of one of the individuals that the row stands for."
    if not model.method.single_score:
        note += " Each row is shown in the yes/no model that it steers most."
    return Sheet("Most influential rows", headings, rows, note)
