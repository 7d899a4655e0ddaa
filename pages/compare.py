"""Compare: which model is better?"""

from ui import comparing, needs
from ui.shell import enter_page
from ui.widgets import title_with_models

enter_page()
workspace, _ = needs.model("Compare")
models = title_with_models("Compare", workspace, active_first=False)
comparing.side_by_side(workspace, models)
