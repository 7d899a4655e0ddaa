"""Files of every released format still open. The numbers are R's `glm` on the 192 training rows."""

import pytest

from tests.support import DATA


def test_format_1_gives_the_numbers_it_always_gave(logitlab):
    found = logitlab("fit", DATA / "format-1.logitlab", "--model", "Curved")
    assert (found["n"], found["cutoff"]) == (192, 0.1 + 0.2)
    assert found["fit"]["aic"] == pytest.approx(225.052638474695, rel=1e-9)


@pytest.mark.parametrize("name", ["format-1.logitlab", "format-1-models.logitlab"])
def test_format_1_scores_as_it_always_did(logitlab, tmp_path, name):
    (new := tmp_path / "new.csv").write_text("a,b,g,seen\n0.5,2,q,2020-03-01\n-1,4,p,2020-03-01\n")
    found = logitlab("predict", DATA / name, "--model", "Curved", "--new", new)["predictions"]
    assert [row["probability"] for row in found] == pytest.approx([0.792857815619, 0.235188155512], rel=1e-8)


def test_format_1_without_data_keeps_its_prevalence_and_flags_the_top_rows(logitlab, tmp_path):
    """R's `glm(low ~ age + lwt)` on the birthweight sample, shifted to 5%."""
    (new := tmp_path / "new.csv").write_text("age,lwt\n20,100\n30,150\n")
    found = logitlab("predict", DATA / "format-1-shifted.logitlab", "--new", new, "--top", 1)["predictions"]
    assert [row["probability"] for row in found] == pytest.approx([0.077345778054, 0.028871086907], rel=1e-8)
    assert [row["class"] for row in found] == ["Yes", "No"]
