"""Format 1 had splines on another basis. The projects and their predictions are release 0.1.0's own."""

import json

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.predict.training_summary import TrainingSummary
from core.workspace.storage.project import read_project
from tests.support import DATA, simulated

RELEASED = json.loads((DATA / "faults" / "format-1-splines.json").read_text())


@pytest.mark.parametrize("name", RELEASED["models"])
def test_a_project_without_data_keeps_its_predictions_and_intervals(logitlab, tmp_path, name):
    (new := tmp_path / "new.csv").write_text(RELEASED["new"])
    saved = RELEASED["models"][name]
    found = logitlab("predict", DATA / "faults" / saved["file"], "--model", name, "--new", new)
    wanted = pd.DataFrame(saved["predictions"], dtype=float)
    np.testing.assert_allclose(
        pd.DataFrame(found["predictions"])[wanted.columns].astype(float), wanted, 1e-8, 1e-12
    )


def test_it_becomes_the_model_that_a_new_fit_gives():
    saved = read_project(DATA / "faults" / "format-1-splines.logitlab")
    entry = next(model for model in saved.models if model.name == "Surface")
    new = fit(simulated(3, 300), "y ~ ns(a, 2) * ns(b, 2)", se="HC1")
    np.testing.assert_allclose(saved.scoring_model(entry).estimates, new.estimates, 1e-7)
    np.testing.assert_allclose(saved.stored(entry).training.means, TrainingSummary.of(new).means, 1e-9)
