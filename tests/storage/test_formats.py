"""Files of every released format still open. The numbers are R's `glm` on the 192 training rows."""

import pytest

from core.workspace.storage.migrations import FORMAT
from tests.storage.make_format import saved_records
from tests.support import DATA


def test_what_is_saved_changes_only_with_the_format():
    """After renaming a field, list it in `_STORED_AS`. Any other change needs a migration."""
    assert saved_records() == (DATA / f"format-{FORMAT}.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_each_format_gives_the_numbers_it_always_gave(logitlab, number):
    found = logitlab("fit", DATA / f"format-{number}.logitlab", "--model", "Curved")
    assert (found["n"], found["cutoff"]) == (192, 0.1 + 0.2)
    assert found["fit"]["aic"] == pytest.approx(225.052638474695, rel=1e-9)


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
@pytest.mark.parametrize("kind", ["", "-models"])
def test_each_format_scores_as_it_always_did(logitlab, tmp_path, number, kind):
    name = f"format-{number}{kind}.logitlab"
    (new := tmp_path / "new.csv").write_text("a,b,g,seen\n0.5,2,q,2020-03-01\n-1,4,p,2020-03-01\n")
    found = logitlab("predict", DATA / name, "--model", "Curved", "--new", new)["predictions"]
    assert [row["probability"] for row in found] == pytest.approx([0.792857815619, 0.235188155512], rel=1e-8)


def test_format_1_without_data_keeps_its_prevalence_and_flags_the_top_rows(logitlab, tmp_path):
    """R's `glm(low ~ age + lwt)` on the birthweight sample, shifted to 5%."""
    (new := tmp_path / "new.csv").write_text("age,lwt\n20,100\n30,150\n")
    found = logitlab("predict", DATA / "format-1-shifted.logitlab", "--new", new, "--top", 1)["predictions"]
    assert [row["probability"] for row in found] == pytest.approx([0.077345778054, 0.028871086907], rel=1e-8)
    assert [row["class"] for row in found] == ["Yes", "No"]
