"""Every method on every page and tab, with each kind of weight, a split and missing cells."""

import re
from unittest.mock import patch

import numpy as np
import pytest

from core import fit
from core.errors import InputError
from core.evaluate.validation import Validation
from core.explain.numbers import number
from core.model.methods import METHODS
from core.model.specifying import specify
from core.table.split import ColumnSplit
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.pages.session import Session
from tests.pages.tabs import PAGES, every_tab
from tests.support import in_groups, simulated

FITTED = [name for name, method in METHODS.items() if method.has_probability and not method.given]
# (weighting, split). Each kind of weight meets every method, and each method both with and without a split.
DESIGNS = [("weights", "part"), ("sampling_weights", None), ("trials", "part")]
IMPOSSIBLE = {
    ("firth", "sampling_weights"),
    ("mixed", "sampling_weights"),
    *((name, "trials") for name in ("linear", "multinomial", "ordinal")),
}


def data_for(method, weighting):
    frame, random = simulated(1, 120), np.random.default_rng(2)
    if weighting == "trials" or not METHODS[method].single_score:
        frame["y"] += random.random(120) < 0.4
    frame["k"] = random.integers(2, 5, 120) + 0.25 * (weighting == "sampling_weights")
    frame["part"] = np.where(np.arange(120) % 4, "train", "test")
    frame, groups = in_groups(frame, "", METHODS[method])
    for column, first in (("a", 0), ("g", 5), ("y", 10), ("k", 15)):
        frame.loc[first : first + 3, column] = np.nan
    return frame, groups


@pytest.mark.parametrize(("weighting", "split"), DESIGNS)
@pytest.mark.parametrize("method", FITTED)
def test_each_page_gives_a_result_or_a_reason(method, weighting, split):
    frame, groups = data_for(method, weighting)
    data, options = Table.from_frame(frame), {"method": method, weighting: "k"}
    if (method, weighting) in IMPOSSIBLE:
        with pytest.raises(InputError, match=r"likelihood|each group"):
            specify(data, f"y ~ a{groups}", **options)
        return
    workspace = Workspace(
        data, outcome="y", split=split and ColumnSplit(split), validation=Validation(folds=2)
    )
    for formula in ("y ~ b", "y ~ a + b + g"):
        workspace = workspace.add_model(specify(data, formula + groups, **options)[0])
    complete = data.frame.dropna().query("part == 'train'" if split else "k > 0")
    expected = fit(complete, f"y ~ a + b + g{groups}", **options)
    session = Session(workspace)
    said = {"data": session.text, "explore": session.go("explore").text}  # their tabs never see a model
    with (
        patch("ui.show.lazy_tabs", every_tab),
        patch("streamlit.elements.lib.utils._register_element_id"),  # two tabs may share a widget
        patch("core.evaluate.cutoff_rules.DRAWS", 20),
    ):
        said |= {page: session.go(page).text for page in PAGES if page not in said}
    for page, text in said.items():
        assert not re.search(r"\b(nan|inf)\b|= None", text), page
        assert not re.search("cannot be fitted|can be fitted", text), page
    for page in ("model", "compare"):
        assert all(number(estimate) in said[page] for estimate in expected.estimates), page
    assert "Missing cells leave out" in said["model"]
    assert "refitted here" in said["compare"]
    assert expected.why_no_likelihood in said["model"]
    assert ("There is no cutoff" in said["cutoff"]) == bool(expected.why_no_single_score)
