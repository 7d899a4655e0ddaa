"""The baseline table: each column described by outcome."""

from collections.abc import Hashable
from dataclasses import replace

from ..errors import InputError, quoted
from ..explain.data.explore_sheets import baseline_sheet
from ..explain.sheet import Sheet
from ..explore.baseline import Characteristic
from ..explore.view import View
from ..jobs import Progress
from ..model.editing import factor_columns
from ..model.fitted import Model
from ..table.rounding import LEAST_GROUP
from . import without_rows
from .blocks import Aggregate, Block
from .section import Section
from .subject import Subject


def _columns(subject: Subject) -> tuple[str, ...]:
    listed = (name for name in subject.model.inputs if name not in subject.unlisted)
    return tuple(name for name in listed if subject.model.table.kind(name) != "date")


def _training_view(model: Model) -> View:
    rows = f"the {model.cases.counted(model.cases.size, model.spec.sample_design.noun)}"
    return View(model.table, model.spec.outcome, model.cases.unweighted(), rows)


def _inputs(subject: Subject) -> tuple[Hashable, ...]:
    """The Explore page chooses rows and columns before there is a model. Elsewhere they are the model's."""
    chosen, active = subject.selection, subject.workspace.active
    if chosen.explored:
        view, names, spec = chosen.explored, chosen.columns, active.spec if active else None
    else:
        view, names, spec = _training_view(subject.model), _columns(subject), subject.model.spec
    return view, names, chosen.medians, tuple(factor_columns(spec) if spec else ()), subject.with_rows


def _described(
    view: View,
    names: tuple[str, ...],
    medians: bool,
    factors: tuple[str, ...],
    with_rows: bool,
    progress: Progress,
    standardised: bool = False,
) -> Sheet:
    withheld = []

    def shown(found: Characteristic) -> Characteristic:
        safe = found if with_rows else without_rows.characteristic(found)
        withheld.append(safe is not found)
        return safe

    sheet = baseline_sheet(view, names, medians, factors, progress, shown, standardised)
    small = f" Groups of fewer than {LEAST_GROUP} are pooled or left out." * any(withheld)
    return replace(sheet, note=sheet.note + small)


def _blocks(subject: Subject, sheet: Sheet) -> list[Block]:
    chosen = " The penalty chose these predictors by the outcome, which overstates their link with it."
    return [Aggregate(replace(sheet, note=sheet.note + chosen * bool(subject.unlisted)))]


BASELINE = Section(
    name="baseline",
    title="Baseline table",
    order=50,
    chapter="data",
    of_model=True,
    offered=lambda subject: subject.selection.explored or _columns(subject),
    inputs=_inputs,
    compute=_described,
    doing="Summarising",
    blocks=_blocks,
)


def _table_one(
    model: Model, names: tuple[str, ...], exposure: str, with_rows: bool, progress: Progress
) -> Sheet:
    view, spec, factors = _training_view(model), model.spec, tuple(factor_columns(model.spec))
    if exposure and exposure != spec.outcome:
        whole, view = view, view.by_exposure(exposure)
        names = tuple(name for name in names if name != exposure)
        if not with_rows and without_rows.any_small(whole.cases.people_in(whole.levels(exposure)[0])):
            raise InputError(
                f"A level of {quoted(exposure)} has fewer than {LEAST_GROUP} rows, whose values its column "
                "would show. Merge it with another."
            )
        if not spec.has_trials:
            names, factors = (*names, spec.outcome), (*factors, spec.outcome)
    return _described(view, names, False, factors, with_rows, progress, standardised=True)


TABLE_ONE: Section[Sheet] = Section(
    name="table_one",
    title="Table 1",
    order=60,
    offered=_columns,
    inputs=lambda subject: (subject.model, _columns(subject), subject.selection.exposure, subject.with_rows),
    compute=_table_one,
    doing="Summarising",
    blocks=_blocks,
)
