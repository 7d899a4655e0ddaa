"""Before a download: what the models in it would tell about single individuals, and the remedy."""

from collections.abc import Mapping
from functools import partial

from core.diagnose.pooling import pooled, pooling_for
from core.errors import Notice, listed
from core.evaluate.assessment import Assessment
from core.predict.disclosure import Disclosure, exact_value_notices, rare_level_notices
from core.prepare.levels import MergeLevels
from core.workspace.workspace import Workspace

from . import show
from .runtime import pending
from .runtime.background import when_ready
from .runtime.latest import keep_only
from .widgets import button


def is_told(
    workspace: Workspace, fitted: Mapping[int, Assessment], *, exact: bool, coefficients: bool = True
) -> bool:
    """False while it is being worked out. `fitted` is by model ID; `exact` is for what must score exactly."""
    keep_only(key := ("disclosure", exact, tuple(fitted.items())))
    found = when_ready(key, lambda _: _findings(workspace, fitted, exact), "Checking for rare levels")
    if found is None:
        return False
    disclosures, findings = found
    for notice, step in findings:
        if notice.code == "rare_level" and not coefficients:
            continue
        show.notice(notice)
        if step:
            button(
                f"Pool {listed(map(show.code, step.levels), most=4)}",
                pending.revise,
                partial(pooled, step=step, disclosures=disclosures),
                key=f"pool {step.column}",
                help="Adds a step that merges these levels in a new column, and refits with it.",
            )
    return True


def _findings(
    workspace: Workspace, fitted: Mapping[int, Assessment], exact: bool
) -> tuple[dict[int, Disclosure], list[tuple[Notice, MergeLevels | None]]]:
    found = {model_id: Disclosure(one.model, workspace.source) for model_id, one in fitted.items()}
    rare = [(one, pooling_for(one.columns[0], found)) for one in rare_level_notices(found.values())]
    return found, [*rare, *((one, None) for one in exact_value_notices(found.values() if exact else ()))]
