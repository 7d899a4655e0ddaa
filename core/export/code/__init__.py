"""An analysis as code that runs without Logit Lab: an R or Python script, or a query that scores rows."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from ...design.matrix import Design
from ...errors import InputError
from ...evaluate.assessment import Assessment
from ...model.fitted import Model
from ...table.reading.record import reading_of
from ...table.split import draws_individuals
from . import python_models, r_models
from .analysis import has_weightless_rows, write_analysis
from .check import write_check
from .points import write_points
from .pooling import write_pooled_model
from .programs import PythonScript, RScript, Script
from .sql.scoring import sql_query

Language = Literal["r", "python", "sql"]

_MOST_CHARACTERS_SHOWN = 40_000
_LINES_OF_NUMBERS = re.compile(r"((?:^    [\d, ]+,\n){2})((?:    [\d, ]+,\n){3,})", re.MULTILINE)


@dataclass(frozen=True)
class FileKind:
    label: str
    suffix: str
    mime: str = "text/plain"


LANGUAGES: dict[Language, FileKind] = {
    "r": FileKind("R", ".R"),
    "python": FileKind("Python", ".py"),
    "sql": FileKind("SQL", ".sql"),
}


def script(language: Language, assessment: Assessment) -> str:
    """The whole file. Refuses, with the reason, what the language cannot bring to the same numbers."""
    if language == "sql":
        return sql_query(assessment.model.scoring, assessment.model.table)
    model = _without_filling(assessment.model)
    assessment = replace(assessment, model=model)
    if (reading := reading_of(model.table)) is None:
        raise InputError("These data did not come from a file, so a script would have nothing to read.")
    lines: Script
    if language == "r" and (in_r := model.method.r):
        lines = r = RScript()
        fit = write_analysis(r, assessment, reading, in_r)
        (write_pooled_model if model.is_pooled else r_models.write_model)(r, fit, in_r)
    elif language == "python" and (in_python := model.method.python):
        lines = python = PythonScript()
        fit = write_analysis(python, assessment, reading, in_python)
        (write_pooled_model if model.is_pooled else python_models.write_model)(python, fit, in_python)
    else:
        why = model.method.words.no_python if language == "python" else ""
        raise InputError(
            why or model.method.sentence(f"cannot be written as {LANGUAGES[language].label} code")
        )
    write_points(lines, model)
    if assessment.split and not model.is_pooled:
        _test_rows(lines, assessment)
    write_check(lines, fit)
    # No user's text here: Python would take "coding:" in its first two lines for an encoding.
    return f"# Written by Logit Lab. Run it in the folder that holds the data file.\n{lines.body()}"


def _without_filling(model: Model) -> Model:
    """A script scores only complete rows."""
    if model.spec.imputation is None:
        return model
    design = Design(model.design.terms, model.design.codings, model.design.columns)
    return replace(model, problem=replace(model.problem, design=design))


def _test_rows(lines: Script, assessment: Assessment) -> None:
    spec, split, frame = assessment.model.spec, assessment.split, assessment.model.table.frame
    if split is None or (draws_individuals(split) and spec.sample_design.has_counts):
        return  # individuals were drawn, so there are no whole test rows
    gapped = (name for name in (spec.outcome, *split.columns) if frame[name].hasnans)
    tests = [lines.not_training, *(lines.known(lines.name(name)) for name in gapped)]
    if spec.weighting and has_weightless_rows(assessment.model):
        tests.append(f"{lines.ref(lines.name(spec.weighting.column))} > 0")
    lines.say("The rows held back for testing.")
    lines.let("test", lines.rows_where.format(frame="data", test=lines.syntax.all_of(tests)))


def abridged(code: str) -> str:
    """For a page: without the middle of long lists of rows, and never more than a browser takes easily."""

    def shortened(found: re.Match[str]) -> str:
        return f"{found[1]}    … {found[2].count(','):,} more numbers, which the download holds …\n"

    short = _LINES_OF_NUMBERS.sub(shortened, code)
    if len(short) <= _MOST_CHARACTERS_SHOWN:
        return short
    return f"{short[:_MOST_CHARACTERS_SHOWN]}\n… the download holds the rest …\n"
