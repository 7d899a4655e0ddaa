import shutil

import pytest

from core.errors import InputError
from core.explain.glossary import GLOSSARY
from core.learn import homework
from core.learn.lessons import EXPLAINED_BY
from core.samples import FOLDER_VARIABLE, hosted_tables, offer_folder
from core.table.split import RandomSplit
from logitlab.cli import run
from tests.support import DATA


def open_linked(name, *options, **named):
    return homework.open_linked(name, homework.LinkOptions(*options, **named))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, "")
    for name in ("week 3.csv", "spam.csv", "answers.docx", ".hidden.csv"):
        shutil.copy(DATA / "diabetes.csv", tmp_path / name)
    offer_folder(str(tmp_path))
    return tmp_path


def test_a_link_fixes_the_split_and_starts_blank():
    workspace = open_linked("diabetes", "7", "none")
    assert (workspace.split, workspace.models, workspace.outcome) == (RandomSplit(seed=7), (), "Outcome")
    assert "Split" in workspace.reserved
    assert len(open_linked("diabetes", "7").models) == 4


def test_a_hosts_tables_join_the_samples_without_hiding_one(folder):
    assert list(hosted_tables()) == ["spam.csv", "week 3"]
    assert (len(open_linked("week 3").table), len(open_linked("spam").table)) == (768, 500)


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (("exam", "-1"), "seed"),
        (("exam", "4294967296"), "seed"),
        (("exam", None, "all"), "models=none"),
        (("exam", None, None, "Pased"), "does not suit “Exam results”.*Did you mean “passed”"),
        (("diabetes", None, None, "Glucose"), "different values"),
        (("diabetes", None, None, "Split"), "training and test rows"),
        (("exam", None, None, None, "yes"), "is “0” or “1”, not “yes”"),
        (("housing", None, None, "Sat", "High"), "two values"),
        (("answers",), "no sample named.*week 3"),
    ],
)
def test_a_bad_link_names_its_fault(folder, link, cause):
    with pytest.raises(InputError, match=cause):
        open_linked(*link)


def test_a_link_names_the_outcome_and_its_event():
    other = open_linked("birthweight", outcome="smoke", event="No")
    assert (other.outcome, other.event, other.models) == ("smoke", "No", ())
    assert {model.spec.event for model in open_linked("mortgage", event="0").models} == {"0"}


def test_the_host_hears_of_skipped_and_shadowed_files_at_the_start(folder, capsys, monkeypatch):
    (folder / "old").mkdir()
    (folder / "week 3.txt").write_text("a,b")
    monkeypatch.setattr("logitlab.launcher.serve", lambda flags, opener: None)
    assert run(["--samples", str(folder)]) == 0
    word, old, spam, week = capsys.readouterr().err.splitlines()
    assert "“answers.docx” is not offered" in word and "“old” is not offered" in old
    assert "sample=spam opens the built-in sample" in spam and "write sample=spam.csv" in spam
    assert "opens “week 3.csv”" in week


def test_the_link_command_checks_a_link_and_tells_of_the_folder(folder, logitlab, capsys):
    made = logitlab("link", "week 3", "--samples", folder, "--outcome", "Outcome", "--event", 0)
    assert made["link"] == "http://localhost:8501/?sample=week%203&outcome=Outcome&event=0"
    assert [notice["code"] for notice in made["notices"]] == ["sample_skipped", "sample_shadowed"]
    assert "Did you mean “Outcome”" in logitlab("link", "week 3", "--outcome", "outcom")
    assert "“answers.docx” is not offered" in logitlab("link", "answers")
    address = "https://" + "a-long-name." * 12 + "edu"
    run(["link", "exam", "--address", address])
    assert f"\n{address}/?sample=exam\n" in capsys.readouterr().out


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no folder"):
        offer_folder(str(tmp_path / "absent"))


def test_lessons_explain_entries_of_the_glossary():
    assert set(EXPLAINED_BY) <= set(GLOSSARY)
