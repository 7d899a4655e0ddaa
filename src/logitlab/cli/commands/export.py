"""Write a report (html, docx, xlsx) or code (python, r, sql)."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from core.errors import InputError, Notice, quoted, unknown_column
from core.evaluate.assessment import Assessment
from core.evaluate.subgroups import check_reference
from core.evaluate.thresholds import checked_cutoff
from core.export.code import LANGUAGES, script
from core.export.report.build import build_report, outlines_of
from core.export.report.choices import chosen_columns, chosen_sections
from core.export.report.document import Report
from core.export.report.formats import FORMATS, rendered
from core.export.report.study import Study
from core.export.report.styles import ASSOCIATION, FULL, STYLES
from core.predict.disclosure import Disclosure, exact_value_notices, rare_level_notices
from core.sections.subgroups import SUBGROUPS
from core.workspace.report_choices import ReportChoices
from core.workspace.workspace import Workspace

from .. import cutoff_options
from ..analysis import add_analysis_arguments, assessed_models
from ..evaluation import external_sampled, subgroup_choices, validated, validation_of
from ..files import external_table_of, write_out
from ..output import Output
from ..progress import doing


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis_arguments(parser)
    cutoff_options.add_arguments(parser)
    flag = parser.add_argument_group("export").add_argument
    flag("--to", required=True, choices=[*FORMATS, *LANGUAGES], help="the kind of file")
    flag("--out", required=True, metavar="PATH", help="where to write it")
    flag("--style", choices=STYLES, help="the report's purpose (default: full)")
    names = dict.fromkeys(key for style in (FULL, *STYLES.values()) for key in outlines_of(style))
    flag("--section", action="append", choices=names, help="keep only these sections (repeatable)")
    flag("--exposure", metavar="COL", help="with --style association: divide Table 1 by this column")
    flag("--title", default="", metavar="TEXT", help="the report's title")
    flag("--with-rows", action="store_true", help="let the report show individual rows")


def run(options: Namespace) -> Output:
    assessments, notices = assessed_models(options)
    name, main = next(iter(assessments.items()))
    if options.to in FORMATS:
        content = rendered(_report(assessments, notices, options), options.to)
    elif options.style or options.exposure or subgroup_choices(options):
        raise InputError("--style, --exposure and --subgroup are for a report: --to html, docx or xlsx.")
    elif len(assessments) > 1:
        raise InputError("Code is written for one model, so give one --formula or one --model.")
    else:
        content = script(options.to, main).encode()
    write_out(options.out, content)
    return Output(
        {"to": options.to, "out": options.out, "model": name, "event": main.model.spec.event or None},
        [f"Wrote {options.out} for {quoted(name)}: {main.model.spec.formula}"],
        [*notices, *main.notices, *_disclosed(assessments, options)],
    )


def _report(assessments: dict[str, Assessment], notices: list[Notice], options: Namespace) -> Report:
    """With --style, a project's own choices for that style stand wherever no flag says otherwise."""
    style, study = STYLES[options.style or FULL.name], _study(assessments, notices, options)
    if options.exposure and style is not ASSOCIATION:
        raise InputError("--exposure divides Table 1, so it needs --style association.")
    columns = study.model.table.columns
    for name in filter(None, (options.exposure, options.subgroup)):
        if name not in columns:
            raise unknown_column(name, columns)
    saved = study.workspace.report if options.style else ReportChoices()
    points = next(iter(assessments.values())).model.spec.has_points
    sections = options.section or chosen_sections(saved, style, len(assessments), points=points)
    selection = chosen_columns(saved, style, columns)
    study.selection = replace(
        selection,
        exposure=options.exposure or selection.exposure,
        **subgroup_choices(options),
    )
    if options.versus:
        check_reference(SUBGROUPS.result(study), options.subgroup, options.versus)
    with doing("Writing the report") as progress:
        return build_report(study, sections, options.title or saved.title, progress, style)


def _disclosed(assessments: dict[str, Assessment], options: Namespace) -> list[Notice]:
    """What the file tells about single individuals. An R or Python script holds no coefficients."""
    models = [one.model for one in assessments.values()]
    source = options.project.source if options.project else models[0].table
    found = [Disclosure(model, source) for model in models]
    if options.to in FORMATS:
        return [] if options.with_rows else rare_level_notices(found)
    return [*rare_level_notices(found if options.to == "sql" else ()), *exact_value_notices(found)]


def _study(assessments: dict[str, Assessment], notices: list[Notice], options: Namespace) -> Study:
    model = next(iter(assessments.values())).model
    workspace = options.project or Workspace(model.table)
    saved = workspace.decision
    workspace = replace(
        workspace,
        cutoff=checked_cutoff(options.cutoff),
        decision=replace(
            cutoff_options.decision_of(options),
            rule=saved.rule,
            by_rank=saved.by_rank,
            cases=saved.cases,
            top_of_files=saved.top_of_files,
        ),
        validation=validation_of(options),
    )
    if options.external:
        workspace = replace(workspace, external=external_table_of(options, model), external_sampled=False)
    if external_sampled(options, workspace.external is not None, next(iter(assessments.values()))):
        workspace = replace(workspace, external_sampled=True)
    folded = {name: validated(one, options) for name, one in assessments.items()}
    # The reader's own notices can quote cells, so they stay on the terminal.
    return Study(
        workspace, folded, options.with_rows, tuple(n for n in notices if n not in model.table.notices)
    )
