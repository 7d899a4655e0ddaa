"""A project in place of FILE: its table, models and settings, unless a flag says otherwise."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from core.errors import InputError, Notice, named, quoted
from core.evaluate.assessment import Assessment, assess
from core.evaluate.decision import STAKES
from core.model.grouping import in_groups
from core.model.methods import method_named
from core.table.reading import ReadOptions
from core.table.split import Split
from core.workspace.reconcile import waiting_notices, waiting_parts
from core.workspace.storage.project import is_project_file, read_project
from core.workspace.workspace import NO_DATA, SavedModel, Workspace

from .additions import other_files, project_with_others
from .files import has_other_file, read_options, refuse_overwriting
from .model_options import add_model_arguments
from .progress import doing

_TARGETS = (*STAKES, "sensitivity", "specificity", "top")


def parsed(command: ArgumentParser, name: str, arguments: list[str]) -> Namespace:
    """A command's options. Their `project` is a workspace, or None where FILE is a plain file."""
    given = command.parse_args(arguments, Namespace(command=name, cutoff=None))
    return command.parse_args(arguments, Namespace(command=name, **_defaults(given)))


def _defaults(options: Namespace) -> dict[str, object]:
    for flag in ("rescale", "codes", "labels", "map"):
        if getattr(options, flag, None) and not has_other_file(options):
            raise InputError(f"--{flag} is for the file given with --new or --external.")
    if options.command == "select" and options.update:
        raise InputError("`select` only chooses the terms. Use `fit` for --update.")
    refuse_overwriting(options)
    if not hasattr(options, "file") or not is_project_file(options.file):
        return {"project": None}
    if read_options(options) != ReadOptions() and not (has_other_file(options) or other_files(options)):
        raise InputError("A project holds a table that is already read, so the reading flags do not apply.")
    project = project_with_others(read_project(options.file), options, read_options(options))
    if not project.has_data and (options.command != "predict" or options.formula or not options.new):
        raise InputError(f"{NO_DATA} Use `logitlab predict {options.file} --new NEWFILE`, with no --formula.")
    if not project.has_data and options.update:
        raise InputError(f"{NO_DATA} Update the model in the project that has its data.")
    decision = project.decision
    defaults: dict[str, object] = {"project": project, "seed": project.validation.seed}
    if options.command == "export":
        defaults["bootstrap"] = project.validation.draws
    if options.command == "inspect" or not _takes_cutoff(Namespace(**vars(options), project=project)):
        return defaults
    if options.command != "predict":
        targets = {name: getattr(decision, name) for name in _TARGETS}
        return defaults | targets | {"cutoff": project.cutoff, "out_of_fold": decision.out_of_fold}
    # There, naming a cost or a target asks for its rule in place of the cutoff.
    if options.rule or any(getattr(options, name) is not None for name in _TARGETS):
        return defaults
    by_rank = decision.flagged_top is not None and options.cutoff is None
    return defaults | ({"top": decision.top} if by_rank else {"cutoff": project.cutoff})


def _takes_cutoff(options: Namespace) -> bool:
    """A project keeps its cutoff and costs even while its model has several classes, or matched sets."""
    design = options.project.design
    if options.formula and (options.matched or (design.kind == "matched" and design.group)):
        return False
    names = [options.method] if options.formula else [one.spec.method for one in chosen_models(options)]
    return any(method.single_score and method.has_probability for method in map(method_named, names))


def chosen_models(options: Namespace) -> list[SavedModel]:
    """Those named by --model; else all for `compare`, and the active one for other commands."""
    project: Workspace | None = options.project
    if project is None:
        raise InputError('Give the model with --formula, such as --formula "y ~ x1 + x2".')
    _refuse_model_flags(options)
    by_name = {model.name: model for model in project.all_models}
    if unknown := [name for name in options.model if name not in by_name]:
        _refuse_waiting(project, unknown)
        raise InputError(f"The project has no model {quoted(unknown[0])}. It has {named(by_name) or 'none'}.")
    if options.model:
        return [by_name[name] for name in options.model]
    if project.active is None:
        _refuse_waiting(project, [model.name for model in project.waiting])
        raise InputError("The project has no model yet, so give one with --formula.")
    return list(project.models) if options.command == "compare" else [project.active]


def saved_models(options: Namespace, split: Split | None) -> tuple[dict[str, Assessment], list[Notice]]:
    """The project's chosen models, fitted, by name."""
    models, project = chosen_models(options), options.project
    with doing("Fitting the model") as progress:
        fitted = {
            model.name: assess(project.table, *in_groups(model.spec, split, options.fold_groups), progress)
            for model in models
        }
    return fitted, [*project.table.notices, *waiting_parts(project)]


def _refuse_waiting(project: Workspace, names: list[str]) -> None:
    wanted = replace(project, waiting=tuple(model for model in project.waiting if model.name in names))
    if wanted.waiting:
        raise InputError(" ".join(one.message for one in (*waiting_parts(wanted), *waiting_notices(wanted))))


def _refuse_model_flags(options: Namespace) -> None:
    add_model_arguments(parser := ArgumentParser())
    for name, default in vars(parser.parse_args([])).items():
        if getattr(options, name) != default:
            flag = f"--{name.replace('_', '-')}"
            raise InputError(
                f"{flag} describes a new model, so it needs --formula. Saved models keep their own."
            )
