"""The two clinical styles: a study of association (STROBE), and a prediction model (TRIPOD+AI)."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ....errors import Notice
from ....evaluate.assessment import ROW_SETS
from ....explain.evaluate.evaluation_sheets import measures_sheet
from ....explain.names import class_names
from ....explain.numbers import count
from ....explain.sheet import Cell, Heading, Sheet, figure
from ....sections.baseline import BASELINE, TABLE_ONE
from ....sections.blocks import Aggregate, Answer, Block, Chart
from ....sections.calibration import CALIBRATION
from ....sections.classes import CLASS_RANKING
from ....sections.crude import CRUDE
from ....sections.decision_curve import DECISION_CURVE
from ....sections.external import EXTERNAL
from ....sections.full_equation import FULL_EQUATION
from ....sections.imputation import IMPUTATION
from ....sections.measures import MEASURES
from ....sections.probabilities import INTERACTION, RISKS
from ....sections.resampling import OPTIMISM
from ....sections.roc import ROC
from ....sections.sample_size import SAMPLE_SIZE
from ....sections.subject import Subject
from ....sections.updated import UPDATE
from ..flow import flow_sheet, missing_sheet
from ..methods import joined, methods_paragraphs
from ..outline import Contents, Outline, Style, only
from ..study import Study
from .checklists import STROBE, TRIPOD, checklist

_PRINTED = Answer | Notice | Chart | Sheet | str


def _learnt_and_missing(study: Study) -> str:
    """The values filled in and the limits of bins, and what became of incomplete rows."""
    learnt = "; ".join(step.describe() for step in study.model.learnt)
    return joined(
        [learnt and f"As learnt from the {study.model.cases.role} rows: {learnt}.", _missing_values(study)]
    )


def _missing_values(study: Study) -> str:
    if not study.flow.incomplete:
        return "No row was left out for a missing value."
    if study.model.is_pooled:
        return "Those rows were left out, and not imputed."
    return "Rows that still lacked a value that the model needs were left out (complete-case analysis)."


def _association_methods(study: Study, contents: Contents) -> list[str]:
    done = {
        "table-1": "Characteristics were compared by standardised mean differences.",
        "crude": "Crude estimates are from each predictor alone, and adjusted ones from the whole model, on "
        "the same rows.",
        "risks": "Adjusted risks are the model's mean probability with every row set to each value.",
    }
    analysis = joined(sentence for key, sentence in done.items() if key in contents)
    return methods_paragraphs(study, _learnt_and_missing(study), analysis, validation=False)


def _prediction_methods(study: Study, contents: Contents) -> list[str]:
    done = {
        "sample-size": "The sample's size was judged by the criteria of Riley and others (2019).",
        "net-benefit": "Usefulness was measured by net benefit, against acting on everyone and on no one.",
        "subgroups": "Subgroups were compared by ratios of the shares given each prediction, and by gaps in "
        "error rates and mean calibration, with limits recovered from Wilson's intervals (the MOVER method) "
        "and no adjustment for the number of comparisons.",
    }
    analysis = joined(sentence for key, sentence in done.items() if key in contents)
    return methods_paragraphs(study, _learnt_and_missing(study), analysis)


def _flow(study: Study) -> Iterator[Block]:
    yield Aggregate(flow_sheet(study.flow))
    sheet = missing_sheet(study.main, study.with_rows)
    yield Aggregate(sheet) if sheet else "No predictor had a missing value in the rows offered for fitting."
    if imputed := IMPUTATION.attempt(study):
        yield from IMPUTATION.blocks(study, imputed)


def _flow_and_events(study: Study) -> Iterator[Block]:
    yield from _flow(study)
    sets = {rows: one.cases for rows, one in study.scores.items() if rows != "cross_validated"}
    if study.main.held_out and not sets:  # several classes have no single score
        sets = {"train": study.model.cases, "test": study.main.held_out}
    if len(sets) > 1:  # the baseline table counts the training rows' events
        counts = {
            rows: [cases.individuals[cases.outcome == at].sum() for at in range(len(cases.classes))]
            for rows, cases in sets.items()
        }
        labels = ROW_SETS | {"train": study.model.cases.role.capitalize()}
        body = [
            [Cell(labels[rows]), *(figure(int(n), count) for n in (sum(by), *by))]
            for rows, by in counts.items()
        ]
        names = class_names(study.model)
        yield Aggregate(Sheet("Outcomes in each set of rows", [*map(Heading, ("Rows", "All", *names))], body))


def _main_measures(subject: Subject, _: None) -> list[Block]:
    return [Aggregate(measures_sheet(subject.scores, subject.cutoff, clinical=True))]


ASSOCIATION = Style(
    name="association",
    label="Association study",
    summary="The flow of rows, Table 1, crude and adjusted ratios, and the STROBE items.",
    title="Factors associated with {}",
    scores=False,
    chapters={
        "methods": Outline("Methods", referring=_association_methods),
        "table-1": Outline("Characteristics", (TABLE_ONE,)),
        "flow": Outline("Flow of rows", opening=_flow),
        "crude": Outline("Crude and adjusted estimates", (only(CRUDE, _PRINTED),)),
        "interaction": Outline("Interaction", (only(INTERACTION, _PRINTED),)),
        "risks": Outline("Adjusted risks", (only(RISKS, _PRINTED),)),
        "checklist": Outline("STROBE", referring=partial(checklist, "STROBE", STROBE), closes=True),
    },
)

_SAMPLE_SIZE = replace(SAMPLE_SIZE, offered=lambda subject: not SAMPLE_SIZE.why_not(subject))

PREDICTION = Style(
    name="prediction",
    label="Prediction model",
    summary="The full equation, discrimination, calibration, net benefit, and the TRIPOD+AI items.",
    title="A prediction model for {}",
    chapters={
        "methods": Outline("Methods", referring=_prediction_methods),
        # Not `of_model`, since a second file's rows are counted too.
        "flow": Outline("Participants", (replace(BASELINE, of_model=False),), _flow_and_events),
        "sample-size": Outline("Sample size", (_SAMPLE_SIZE,)),
        "equation": Outline("The equation", (FULL_EQUATION, UPDATE)),
        "interaction": Outline("Interaction", (only(INTERACTION, _PRINTED),)),
        "discrimination": Outline(
            "Discrimination",
            (
                ROC,
                replace(MEASURES, blocks=_main_measures),
                only(CLASS_RANKING, _PRINTED),
                EXTERNAL,
                OPTIMISM,
            ),
        ),
        "calibration": Outline("Calibration", (only(CALIBRATION, _PRINTED),)),
        "net-benefit": Outline("Net benefit", (DECISION_CURVE,)),
        "checklist": Outline("TRIPOD+AI", referring=partial(checklist, "TRIPOD+AI", TRIPOD), closes=True),
    },
)
