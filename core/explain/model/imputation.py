"""Multiple imputation in words and tables."""

from collections.abc import Iterator

import numpy as np

from ...errors import counted, listed, named, quoted
from ...infer.imputation import ImputationSummary, ImputedColumn, incomplete_rows
from ...model.fitted import Model
from ...model.imputing import IN_REFITS
from ...table.rounding import LEAST_GROUP, is_small
from ..names import parameter_label
from ..numbers import count, interval_name, number, percent, ratio
from ..sheet import LIMITS, Cell, Heading, Sheet, figure, named_heading, span

_NOTABLE = 1.0  # a shift of this many standard errors
_MOST_NAMED = 40

ASSUMPTION = (
    "Imputation assumes that, given the outcome and the other columns, whether a value is missing does not "
    "depend on the value itself. The data cannot test that."
)


def imputation_verdict(found: ImputationSummary) -> str:
    model, complete = found.model, found.complete
    kept = f"Imputing keeps all {model.n:,} rows, of which {model.n - incomplete_rows(model):,} are complete."
    slopes = np.flatnonzero([one.is_slope for one in model.parameters] & model.layout.estimable)
    if not len(slopes):
        return kept
    worst = slopes[model.coefficients["fmi"].to_numpy()[slopes].argmax()]
    cost = (
        f"The gaps cost most for {quoted(parameter_label(model.parameters[worst], model))}: "
        f"{percent(model.coefficients['fmi'][worst])} of its information."
    )
    shifts = np.abs(found.shifts)
    if complete is None or np.isnan(shifts).all():
        return f"{kept} {cost}"
    moved = [
        parameter_label(model.parameters[at], model) for at in np.argsort(-shifts) if shifts[at] > _NOTABLE
    ]
    change = (
        f"The complete rows alone differ by more than a standard error on {named(moved, 4)}."
        if moved
        else "The complete rows alone give much the same estimates."
    )
    return f"{kept} {change} {cost}"


def beside_sheet(found: ImputationSummary) -> Sheet:
    model, pooled = found.model, found.model.coefficients
    ratios = model.method.has_odds_ratios
    what, limits = "odds ratio" if ratios else "estimate", interval_name(model.spec.confidence)
    headings = [Heading("Predictor"), Heading(f"Pooled {what}"), Heading(limits, "interval", LIMITS)]
    if found.complete:
        headings += [Heading(f"Complete-case {what}"), Heading(f"Its {limits}", "interval", LIMITS)]

    def cells(estimate: float, low: float, high: float, *, strong: bool) -> list[Cell]:
        with np.errstate(over="ignore"):
            values = np.exp([estimate, low, high]).tolist() if ratios else [estimate, low, high]
        show = ratio if ratios else number
        return [figure(values[0], show, strong=strong), span(values[1], values[2], show)]

    rows, keys, curves = [], ["estimate", "ci_low", "ci_high"], False
    for at, parameter in enumerate(model.parameters):
        if not (parameter.column and parameter.is_slope) or np.isnan(pooled["estimate"][at]):
            continue
        own = cells(*pooled[keys].iloc[at], strong=True)
        own += cells(*found.beside[keys].iloc[at], strong=False) if found.complete else []
        if parameter.column.is_curve_piece:
            own, curves = [Cell()] * len(own), True
        rows.append([Cell(parameter_label(parameter, model)), *own, figure(pooled["fmi"][at], percent)])
    notes = [
        f"The pooled fit has {len(model.estimate.fits):,} imputations of {counted(model.n, 'row')}.",
        f"The complete-case fit ({found.complete.method.label}) has {counted(found.complete.n, 'row')}."
        if found.complete
        else f"The complete rows alone cannot be fitted. {found.why_no_complete}",
        "The parts of a curve cannot be read or compared one by one." * curves,
        _more_needed(model),
    ]
    title = "Pooled and complete-case estimates"
    return Sheet(title, [*headings, named_heading("fmi")], rows, " ".join(filter(None, notes)))


def _more_needed(model: Model) -> str:
    """White, Royston and Wood's (2011) rule: 100 times the fraction of missing information."""
    wanted = 100 * model.coefficients["fmi"].max()
    if not wanted > 1.25 * len(model.estimate.fits):
        return ""
    return f"About {10 * np.ceil(wanted / 10):.0f} imputations would make the results depend less on chance."


def values_sheet(found: ImputationSummary, with_rows: bool) -> Sheet:
    model = found.model

    def summaries(one: ImputedColumn) -> list[Cell]:
        if one.levels:
            level = model.naming.level(one.name, one.levels[at := int(one.shares[0].argmax())])
            hidden = not with_rows and is_small(round((1 - one.shares[0, at]) * (model.n - one.missing)))
            return [Cell() if hidden else Cell(f"{percent(p)} {level}", (p,)) for p in one.shares[:, at]]
        if one.is_date:
            days = (np.datetime64(round(mean), "D") for mean in one.means)
            return [Cell(f"{day} ({count(sd)} days)") for day, sd in zip(days, one.sds, strict=True)]
        return [
            Cell(f"{number(m, 3)} ({number(sd, 3)})", (m,)) for m, sd in zip(one.means, one.sds, strict=True)
        ]

    rows = [
        [Cell(model.naming.full(one.name)), figure(one.missing, count), *summaries(one)]
        if with_rows or not (is_small(one.missing) or is_small(model.n - one.missing))
        else [Cell(model.naming.full(one.name)), Cell(_few(one)), Cell(), Cell()]
        for one in found.columns
    ]
    headings = [Heading("Predictor"), Heading("Missing"), Heading("Observed"), Heading("Imputed")]
    note = "Mean (SD), or the share of the commonest level, with every row counted once."
    return Sheet("Observed and imputed values", headings, rows, note)


def _few(column: ImputedColumn) -> str:
    return f"fewer than {LEAST_GROUP}" if is_small(column.missing) else "nearly all"


def imputation_methods(model: Model) -> Iterator[str]:
    """For the methods paragraph. Nothing unless the model is pooled."""
    completed, asked = model.problem.completed, model.spec.imputation
    if completed is None or asked is None:
        return
    observed, rows = completed.observed, incomplete_rows(model)
    gapped = [name for name in model.spec.predictors if observed[name].hasnans]
    yield (
        f"Of these, {rows:,} ({percent(rows / model.n)}) lacked a value of "
        f"{listed(map(model.naming.column, gapped), _MOST_NAMED, last='or')}."
    )
    if not completed.cycles:
        yield f"The file supplied {len(completed):,} imputations of those values, which were made elsewhere."
    else:
        extra = [model.naming.column(name) for name in asked.auxiliary if name not in model.spec.predictors]
        kind = "logistic" if model.method.single_score else "multinomial logistic"
        yield (
            f"Those values were assumed missing at random, and imputed {len(completed):,} times by chained "
            f"equations ({completed.cycles} cycles, seed {asked.seed}) that were compatible with a {kind} "
            f"model of the outcome on the same terms (Bartlett et al., 2015)."
        )
        if extra:
            role = "an auxiliary variable" if len(extra) == 1 else "auxiliary variables"
            yield f"The imputation also used {listed(extra, _MOST_NAMED)}, as {role}."
        yield _imputed_by(model)
        if made := [model.naming.column(name) for name in completed.derived if name in gapped]:
            yield f"In each imputation, {listed(made, _MOST_NAMED)} followed from the columns behind it."
    yield (
        "The outcome was not imputed. The model was fitted to each imputation, and the estimates and "
        "effects were pooled; several coefficients were tested together by the D1 statistic."
    )


def _imputed_by(model: Model) -> str:
    assert model.problem.completed
    ways = {
        False: "linear regression with local residual draws, moved to an observed value, for numbers",
        True: "logistic regression for categories",
    }
    return (
        f"The equations were {', and '.join(ways[kind] for kind in sorted(model.problem.completed.kinds))}."
    )


def scoring_methods(model: Model, *, refitted: bool) -> Iterator[str]:
    """How rows with gaps were scored."""
    if model.spec.imputation is None:
        return
    yield (
        "Wherever a row was scored, a missing predictor took its expected value given the row's other "
        f"predictors, as learnt from the {model.cases.role} rows; the row's outcome was not used."
    )
    if refitted and (completed := model.problem.completed):
        yield (
            f"Each fold or draw was imputed {min(len(completed), IN_REFITS)} times, from its own rows."
            if completed.cycles
            else "The supplied imputations could not be made again within each fold or draw."
        )
