"""Predict: what about this new case?"""

from collections.abc import Callable
from functools import partial

from core.errors import counted
from core.table.reading.record import origin_of
from ui import needs, results, show
from ui.data.databases import named_databases
from ui.predict import cases, files
from ui.shell import enter_page
from ui.widgets import title_with_models

enter_page()
workspace, _ = needs.model("Predict")
models = needs.probabilities(
    workspace, title_with_models("Predict", workspace), "This model cannot predict new cases"
)
assessments = results.assessed_all(workspace, models)
typed = partial(cases.view, training=lambda name: cases.summarised(name, assessments[name]))
tabs: dict[str, Callable[..., None]] = {
    "Type a case": typed,
    "Score a file": partial(files.upload_view, assessments),
}
if waiting := len(files.unlabelled(workspace).frame):
    tabs[f"Score the {counted(waiting, 'row')} without an outcome"] = partial(
        files.unlabelled_view, assessments
    )
if (origin := origin_of(workspace.source)) and origin.selection.connection in named_databases():
    from ui.predict import database

    tabs["Score in the database"] = partial(database.view, origin.selection)
show.lazy_tabs(
    "predict tabs", tabs, workspace, {name: one.model.scoring for name, one in assessments.items()}
)
