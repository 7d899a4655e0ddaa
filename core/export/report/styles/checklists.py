"""Which items of a reporting guideline a report answers, and which its author must add.

The numbers are those of STROBE (von Elm et al., 2007) and TRIPOD+AI (Collins et al., 2024), the words ours.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ....explain.sheet import Cell, Heading, Sheet
from ....sections.blocks import Aggregate, Block
from ..outline import Contents
from ..study import Study


class Item(NamedTuple):
    number: str
    asks: str
    chapters: tuple[str, ...] = ()  # any of these answers it
    rest: str = ""  # what they leave to the author
    holds: Callable[[Study], object] = lambda study: True  # for this model


def _has_interaction(study: Study) -> bool:
    return any(len(term) > 1 for term in study.model.spec.terms)


def _has_intervals(study: Study) -> bool:
    return not study.model.why_no_single_score


def _has_probability(study: Study) -> bool:
    return study.model.method.has_probability


def _is_updated(study: Study) -> bool:
    return bool(study.model.spec.updates)


def _has_design(study: Study) -> bool:
    design = study.model.cases.sample_design
    return design.has_sampling_weights or design.group_column is not None


_METHODS = ("methods", "write-up")
_FLOW = ("flow", "data")

STROBE = (
    Item("1", "The design, named in the title or abstract, and a fair abstract"),
    Item("2, 3", "Why the study was done; its aims, and any hypotheses set beforehand"),
    Item("4, 5", "The design; where and when the data were collected"),
    Item("6", "Who could take part, how they were chosen, and any matching"),
    Item("7", "The outcome, exposures and confounders", _METHODS, "Their definitions, and the role of each"),
    Item("8", "Where each variable came from, and how it was measured"),
    Item("9", "What was done about bias"),
    Item("10", "Why the study has this size"),
    Item("11", "How numbers entered the model", _METHODS, "The reason for any grouping"),
    Item("12a", "The statistical methods, with the adjustment", _METHODS),
    Item("12b", "How subgroups or interactions were examined, if they were", _METHODS, "", _has_interaction),
    Item("12c", "How missing values were handled", ("methods",)),
    Item(
        "12d",
        "How loss to follow-up, matching or the sampling plan was allowed for",
        _METHODS,
        "Any loss to follow-up, and anything that was matched on",
        _has_design,
    ),
    Item("12e", "Sensitivity analyses, if any", ("comparison",), "What each other model was meant to test"),
    Item("13a", "The numbers at each stage", _FLOW, "The stages before this file"),
    Item("13b", "Why people dropped out at each stage", _FLOW, "The reasons before this file"),
    Item("13c", "A flow diagram, if it would help"),
    Item("14a", "The participants' characteristics", ("table-1", "data"), "Any that the model does not use"),
    Item("14b", "The number missing, for each variable", ("flow",)),
    Item("14c", "In a cohort, the length of follow-up"),
    Item("15", "The numbers with the outcome", ("table-1", "crude", "effects", "write-up")),
    Item(
        "16a",
        "Crude and adjusted estimates, with intervals",
        ("crude",),
        "Why these confounders were chosen",
    ),
    Item("16b", "The limits of any categories made from numbers", _METHODS, "Any made before this file"),
    Item("16c", "Absolute risks, where they have a meaning", ("risks",), "The period that they cover"),
    Item(
        "17", "The results of any other analyses", ("interaction", "comparison", "subgroups"), "Any not shown"
    ),
    Item("18 to 21", "The main findings, the limits, a cautious reading, and to whom they apply"),
    Item("22", "Who paid, and what part they took"),
)

TRIPOD = (
    Item("1, 2", "A title that names the kind of study, the population and the outcome; an abstract"),
    Item("3, 4", "The clinical need, the intended users, known inequalities, and the aims"),
    Item("5, 6", "The data's source and dates; the setting, who was eligible, and their treatments"),
    Item("7", "How the data were prepared", _METHODS, "Checks and cleaning before this file"),
    Item("8", "What the outcome is, over what time, who judged it, and whether blind"),
    Item("9", "Why these candidate predictors; how, when and by whom they were measured"),
    Item("10", "Why the sample is large enough", ("sample-size",), "How the size was settled beforehand"),
    Item("11", "How missing values were handled", ("methods",), "Why they are missing"),
    Item("12a", "Which rows built the model, and which tested it", _METHODS, "", _has_probability),
    Item("12b", "The form of each predictor", _METHODS),
    Item(
        "12c", "The kind of model, its building and validation", _METHODS, "Why; any models tried and deleted"
    ),
    Item("12d, 23b", "How the model and its performance vary between centres, if there are several"),
    Item("12e", "The measures of performance", _METHODS, "Why these", _has_probability),
    Item("12f, 24", "Any updating of the model, and its results", ("equation",), "Why", _is_updated),
    Item("12g", "How predictions were calculated", ("equation",)),
    Item("13", "Any resampling or weighting for a rare outcome, and recalibration after it"),
    Item("14", "What was done about fairness", ("subgroups",), "Why these groups; anything done about a gap"),
    Item("15", "The model's output and cutoff", _METHODS, "Why that cutoff suits its use", _has_intervals),
    Item("16, 20c", "How the data for testing differ from those for building"),
    Item(
        "17 to 19", "Ethics, funding, interests, protocol, registration, sharing, and patients' involvement"
    ),
    Item("20a", "The flow of participants", _FLOW, "The stages before this file; follow-up"),
    Item("20b", "Their characteristics", ("flow", "data"), "Dates, treatments and demographic differences"),
    Item("21", "Participants and events in each analysis", ("flow",)),
    Item("22", "The whole model, for others to use", ("equation",), "Any limits on its use"),
    Item(
        "23a",
        "Performance, with intervals",
        ("discrimination", "calibration", "performance", "subgroups"),
        "The same in each key subgroup that is not shown",
        _has_intervals,
    ),
    Item("25, 26", "What the results mean, fairness included, and the study's limits"),
    Item("27", "Poor or absent inputs in use, the skill that users need, and the next research"),
)


def checklist(name: str, items: Sequence[Item], study: Study, contents: Contents) -> Iterator[Block]:
    answered, absent = [], []
    for item in items:
        places = [contents[key].title for key in item.chapters if key in contents and item.holds(study)]
        cells = [Cell(item.number), Cell(item.asks)]
        if places:
            answered.append(
                [*cells, Cell("; ".join(places)), Cell(item.rest or "Nothing", quiet=not item.rest)]
            )
        else:
            absent.append(cells)
    number, asks, where, rest = (
        Heading(label, is_text=True) for label in ("Item", "Asks for", "Answered under", "Still to add")
    )
    yield f"For the author. The numbers are {name}'s and the words a summary: check the official list too."
    if answered:
        yield Aggregate(
            Sheet(f"{name} items that this report answers", [number, asks, where, rest], answered)
        )
    yield Aggregate(Sheet(f"{name} items that you must add", [number, asks], absent))
