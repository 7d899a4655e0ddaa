"""Write a report (html, docx, xlsx) or code (python, r, sql)."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from core.errors import InputError, Notice, quoted
from core.evaluate.assessment import Assessment
from core.evaluate.thresholds import checked_cutoff
from core.export.code import LANGUAGES, script
from core.export.formats import FORMATS, rendered
from core.export.report import SECTIONS, build_report
from core.export.study import Study
from core.table.reading import read_table
from core.workspace import Workspace

from ..analysis import add_analysis_arguments, assessed_models
from ..evaluation import validated, validation_of
from ..output import Output
from ..sections import cutoffs


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis_arguments(parser)
    cutoffs.add_arguments(parser)
    flag = parser.add_argument_group("export").add_argument
    flag("--to", required=True, choices=[*FORMATS, *LANGUAGES], help="the kind of file")
    flag("--out", required=True, metavar="PATH", help="where to write it")
    flag("--section", action="append", choices=SECTIONS, help="keep only these sections (repeatable)")
    flag("--title", default="", metavar="TEXT", help="the report's title")
    flag("--with-rows", action="store_true", help="let the report show individual rows")


def run(options: Namespace) -> Output:
    path = Path(options.out)
    try:
        _refuse_overwriting(path, options)
    except OSError as error:
        raise _unwritable(path, error) from error
    assessments, notices = assessed_models(options)
    name, main = next(iter(assessments.items()))
    if options.to in FORMATS:
        report = build_report(_study(assessments, notices, options), options.section, options.title)
        content = rendered(report, options.to)
    elif len(assessments) > 1:
        raise InputError("Code is written for one model, so give one --formula or one --model.")
    else:
        content = script(options.to, main).encode()
    try:
        path.write_bytes(content)
    except OSError as error:
        raise _unwritable(path, error) from error
    return Output(
        {"to": options.to, "out": options.out, "model": name, "event": main.model.spec.event or None},
        [f"Wrote {options.out} for {quoted(name)}: {main.model.spec.formula}"],
        [*notices, *main.notices],
    )


def _refuse_overwriting(path: Path, options: Namespace) -> None:
    inputs = (Path(name) for name in (options.file, options.external) if name)
    if path.exists() and any(source.exists() and source.samefile(path) for source in inputs):
        raise InputError(f"--out would overwrite {quoted(options.out)}, which is being read.")


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {quoted(str(path))}: {error.strerror}.")


def _study(assessments: dict[str, Assessment], notices: list[Notice], options: Namespace) -> Study:
    model = next(iter(assessments.values())).model
    workspace = options.project or Workspace(model.table)
    saved = workspace.decision
    workspace = replace(
        workspace,
        cutoff=checked_cutoff(options.cutoff),
        decision=replace(
            cutoffs.decision_of(options), rule=saved.rule, by_rank=saved.by_rank, cases=saved.cases
        ),
        validation=validation_of(options),
    )
    if options.external:
        needed = (model.spec.outcome, *model.inputs, *model.spec.roles)
        used = (lambda _: True) if options.project else needed.__contains__  # steps may rename columns
        workspace = replace(
            workspace,
            external=read_table(options.external, like=workspace.source, needed=used),
        )
    folded = {name: validated(one, options) for name, one in assessments.items()}
    # The reader's own notices can quote cells, so they stay on the terminal.
    return Study(
        workspace, folded, options.with_rows, tuple(n for n in notices if n not in model.table.notices)
    )
