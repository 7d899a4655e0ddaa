"""Public files as people saved them. They are not part of the project, so these skip without them."""

import json

import pytest

from tests.reference.agreement import assert_case
from tests.support import ROOT

SHARED = ROOT.parent / "shared"
ANSWERS = SHARED / "reference" / "files.json"
CASES = (
    json.loads(ANSWERS.read_text("utf-8")) if (SHARED / "real-files").is_dir() and ANSWERS.exists() else []
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_agrees_with_r(logitlab, case):
    arguments = [str(ANSWERS.parent / word) if word.startswith("../") else word for word in case["args"]]
    assert_case(logitlab, {**case, "args": arguments})
