"""Cutoff: where do I draw the line, and what does that cost?"""

from dataclasses import replace
from typing import Any

from core.evaluate.thresholds import checked_cutoff
from core.web.cutoff import MOST_PINS, SCRIPTS, STYLES, cutoff_data
from ui import needs, results, state
from ui.live import live_picture
from ui.shell import enter_page
from ui.widgets import title_with_models


def keep(message: dict[str, Any]) -> None:
    state.change(
        lambda now: replace(
            now,
            cutoff=checked_cutoff(message["cutoff"]),
            pins=tuple(map(checked_cutoff, message["pins"][:MOST_PINS])),
        )
    )


enter_page()
workspace, _ = needs.model("Cutoff")
models = title_with_models("Cutoff", workspace)
scores = results.overlaid(results.assessed_all(workspace, models))
data = cutoff_data(
    scores, results.colours(workspace), models[0].spec.outcome, workspace.cutoff, workspace.pins
)
live_picture("cutoff", SCRIPTS, STYLES, data, keep)
