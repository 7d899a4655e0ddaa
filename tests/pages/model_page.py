"""The Model page, driven by its options."""

from core.model.specifying import starting_spec
from core.workspace.workspace import Workspace
from tests.pages.session import Session


class ModelPage(Session):
    def __init__(self, workspace, fold=""):
        self.fold = fold
        super().__init__(workspace, "model")

    def run(self):
        self.app.session_state[f"fold {self.fold}"] = True
        return super().run()

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.run()

    def click(self, label):
        return self.set("button", label, True)

    @property
    def spec(self):
        return self.workspace.active.spec


def first_model(data, outcome, event, *predictors):
    return Workspace(data, outcome=outcome, event=event).add_model(
        starting_spec(data, outcome, event, predictors)
    )
