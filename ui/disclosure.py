"""Before a download: what the models in it would tell about single individuals, and the remedy."""

from collections.abc import Mapping

from core.diagnose.rare_levels import pooling_for
from core.errors import Notice
from core.evaluate.assessment import Assessment
from core.predict.disclosure import Disclosure, exact_value_notices, rare_level_notices
from core.workspace.remedies import Remedy
from core.workspace.workspace import Workspace

from . import show
from .remedies import remedy_button
from .rewording import worded
from .runtime.background import when_ready
from .runtime.cache import Topic

_FINDINGS: Topic[list[tuple[Notice, Remedy | None]]] = Topic()


def is_told(
    workspace: Workspace, fitted: Mapping[int, Assessment], *, exact: bool, coefficients: bool = True
) -> bool:
    """False while it is being worked out. `fitted` is by model ID; `exact` is for what must score exactly."""
    key = _FINDINGS.latest(exact, tuple(fitted.items()))
    found = when_ready(key, lambda _: _findings(workspace, fitted, exact), "Checking for rare levels")
    if found is None:
        return False
    for notice, remedy in found:
        if notice.code == "rare_level" and not coefficients:
            continue
        show.notice(worded(notice))
        if remedy:
            remedy_button(
                remedy, help="Adds a step that merges these levels in a new column, and refits with it."
            )
    return True


def _findings(
    workspace: Workspace, fitted: Mapping[int, Assessment], exact: bool
) -> list[tuple[Notice, Remedy | None]]:
    found = {workspace.model(at): Disclosure(one.model, workspace.source) for at, one in fitted.items()}
    rare = [(one, pooling_for(one.columns[0], found)) for one in rare_level_notices(found.values())]
    return [*rare, *((one, None) for one in exact_value_notices(found.values() if exact else ()))]
