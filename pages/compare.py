"""Compare: which model is better?"""

from ui import needs, show
from ui.compare import search, side_by_side
from ui.shell import enter_page
from ui.widgets import title_with_models

enter_page()
workspace, active = needs.model("Compare")
models = title_with_models("Compare", workspace, active_first=False)
show.lazy_tabs(
    "compare tabs",
    {
        "Side by side": lambda: side_by_side.side_by_side(workspace, models),
        "Search": lambda: search.search(workspace, active),
    },
)
