"""Whether events happen as often as the probabilities say."""

from collections.abc import Iterator

from ..charts.calibration import calibration_plot
from ..evaluate.calibration import Calibration, calibrations
from ..evaluate.scores import Scores
from ..explain.evaluate.validation_sheets import (
    calibration_bins_sheet,
    calibration_sheet,
    calibration_verdict,
)
from ..explain.scored_on import models_note, on_population
from ..jobs import Progress
from ..table.rounding import LEAST_GROUP
from . import without_rows
from .blocks import Aggregate, Answer, Block, Chart, Columns, Detail, Folded
from .section import Record, Section, needs_one_score
from .subject import Subject

Calibrations = list[dict[str, Calibration]]  # for each overlaid model, by row set


def _calibrated(models: tuple[tuple[tuple[str, Scores], ...], ...], progress: Progress) -> Calibrations:
    found = [calibrations(dict(sets)) for sets in models]
    for done, one in enumerate(found[0].values()):  # the others' curves are worked out if they are drawn
        progress(done / len(found[0]))
        _ = one.figures
    return found


def _blocks(subject: Subject, found: Calibrations) -> Iterator[Block]:
    main, on_page = found[0], subject.medium == "page"
    drawn = {name: sets[subject.rows] for name, sets in zip(subject.overlaid, found, strict=True)}
    shown = drawn[subject.name]
    note = (
        "Honest probabilities follow the grey diagonal. The curve is smoothed, with its confidence band; "
        "each point is a tenth of the rows."
    )
    if on_page:
        note += " The band and points are the first model's." * (len(drawn) > 1)
        note += " " + models_note({name: [one.scores] for name, one in drawn.items()})
    chart = Chart.of(
        lambda: calibration_plot(drawn, subject.colours, 0 if subject.with_rows else LEAST_GROUP),
        "Calibration curve",
        f"Calibration {on_population(shown.scores).lower()}.",
        note,
    )
    yield Answer(calibration_verdict(subject.name, main))
    yield Columns([[Aggregate(chart)], [Aggregate(calibration_sheet(main, subject.name * on_page))]], (5, 4))
    bins = Detail(calibration_bins_sheet(shown))
    small = without_rows.any_small(shown.bins["n"])
    yield Folded("The points as a table", [bins if small else Aggregate(bins)])


def _record(_: Subject, found: Calibrations) -> Record:
    main = found[0]
    by_rows = {rows: {**one.figures, "bins": one.bins, "curve": one.curve} for rows, one in main.items()}
    headline = "test" if "test" in main else "train"
    return {"calibration": {"rows": headline, **main[headline].figures, **by_rows}}


CALIBRATION = Section(
    name="calibration",
    title="Calibration",
    order=600,
    pages=("roc",),
    chapter="calibration",
    why_not=needs_one_score("Calibration needs"),
    inputs=lambda subject: (tuple(tuple(sets.items()) for sets in subject.overlaid.values()),),
    compute=_calibrated,
    doing="Working out the calibration",
    blocks=_blocks,
    record=_record,
)
