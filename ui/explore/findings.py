"""Findings about the data, each beside the buttons that mend it."""

import streamlit as st

from core.errors import counted
from core.explore.findings import Finding, findings
from core.workspace.workspace import Workspace

from .. import show
from ..remedies import remedy_button
from ..results import profiles
from ..rewording import worded
from ..runtime.background import when_ready
from ..runtime.cache import Topic

_BUTTONS_IN_SIGHT = 2
_MOST_SHOWN = 12

_FINDINGS: Topic[list[Finding]] = Topic()


def found_in(workspace: Workspace) -> list[Finding] | None:
    """None while the check is still running."""
    columns = profiles(workspace.table)
    chosen = workspace.outcome, workspace.event, workspace.split, workspace.reserved, workspace.active
    return when_ready(
        _FINDINGS.key(workspace.table, *chosen, workspace.design, workspace.cutoff == 0.5),
        lambda progress: findings(workspace, columns, progress),
        "Checking the data",
        quick_on=workspace.table,
    )


def with_remedies(found: list[Finding]) -> None:
    if len(found) > _MOST_SHOWN:
        show.note(f"The first {_MOST_SHOWN} of {len(found):,}. More appear as you deal with these.")
    for finding in found[:_MOST_SHOWN]:
        message, buttons = st.columns([5, 2], vertical_alignment="center")
        with message:
            show.notice(worded(finding.notice))
        with buttons, st.container(gap="xsmall"):
            place = st.container(gap="xsmall")
            for number, remedy in enumerate(finding.remedies):
                if number == 1 and len(finding.remedies) > _BUTTONS_IN_SIGHT:
                    place = st.popover("One column at a time", type="tertiary", width="stretch")
                with place:
                    remedy_button(remedy, finding.notice, width="stretch")


def serious_findings(workspace: Workspace) -> None:
    """For the Data page: what should be seen before a first model."""
    found = found_in(workspace) or []
    with_remedies([finding for finding in found if finding.notice.serious])
    if others := sum(not finding.notice.serious for finding in found):
        show.link("explore", f"See {counted(others, 'suggestion')} about this data on the Explore page")
