"""What the saved choices come to for today's models and columns, which may have changed since."""

from collections.abc import Collection

from ...sections.subject import Selection
from ...workspace.report_choices import ReportChoices
from ...workspace.workspace import SavedModel, Workspace
from .build import offered_sections, usual_sections
from .outline import Style
from .styles import ASSOCIATION, FULL, HOMEWORK, PREDICTION, STYLES


def chosen_style(choices: ReportChoices) -> Style:
    return STYLES.get(choices.style, HOMEWORK)


def chosen_sections(
    choices: ReportChoices, style: Style, model_count: int, *, points: bool = False
) -> tuple[str, ...]:
    """The comparison comes and goes with the other models."""
    wanted = dict(choices.sections).get(style.name, usual_sections(model_count, style, points=points))
    return tuple(
        key for key in offered_sections(model_count, style, points=points) if key in (*wanted, "comparison")
    )


def comparable_models(workspace: Workspace, style: Style) -> list[SavedModel]:
    """One page has no room for a comparison."""
    others = [one for one in workspace.models if one is not workspace.active]
    return [] if style.layout == "one page" else others


def chosen_models(workspace: Workspace, style: Style) -> list[SavedModel]:
    """Besides the active one. Until the user says which, only the full report has any."""
    ids = workspace.report.compared
    return [
        one
        for one in comparable_models(workspace, style)
        if (style is FULL if ids is None else one.id in ids)
    ]


def chosen_columns(choices: ReportChoices, style: Style, columns: Collection[str]) -> Selection:
    """Each counts only in its own style, and only while the table has it."""
    if style is ASSOCIATION and choices.exposure in columns:
        return Selection(exposure=str(choices.exposure))
    if style is PREDICTION and choices.subgroup in columns:
        return Selection(subgroup=str(choices.subgroup), versus=choices.versus or "")
    return Selection()
