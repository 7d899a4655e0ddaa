import shutil

import pytest

from core.errors import InputError
from core.explain.glossary import GLOSSARY
from core.learn.homework import open_linked
from core.learn.lessons import EXPLAINED_BY
from core.samples import FOLDER_VARIABLE, hosted_tables, offer_folder
from core.table.split import RandomSplit
from tests.support import DATA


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
        (("answers",), "no sample named.*week 3"),
    ],
)
def test_a_bad_link_names_its_fault(folder, link, cause):
    with pytest.raises(InputError, match=cause):
        open_linked(*link)


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no folder"):
        offer_folder(str(tmp_path / "absent"))


def test_lessons_explain_entries_of_the_glossary():
    assert set(EXPLAINED_BY) <= set(GLOSSARY)
