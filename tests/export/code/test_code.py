import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.evaluate.assessment import assess
from core.export.code import LANGUAGES, abridged, script
from core.export.code.syntax import PYTHON, SQL
from core.model.specifying import specify
from core.table.reading import read_bytes
from core.table.split import RandomSplit
from core.table.table import Table
from tests.export.code.analyses import ANALYSES, Analysis, fit
from tests.export.code.databases import sqlite
from tests.export.code.running import assert_query_scores, assert_same, run_python
from tests.export.code.study_files import open_document
from tests.support import simulated


@pytest.mark.parametrize("language", ["r", "python"])
def test_a_plain_model_is_a_few_lines(tmp_path, language):
    code = script(language, ANALYSES["plain"].run(tmp_path)[1])
    analysis = code.partition("# Checks against")[0]
    assert len([line for line in analysis.splitlines() if line and not line.startswith("#")]) <= 9
    assert "glm(y ~ a + b, family = binomial" in code or 'smf.logit("y ~ a + b"' in code


@pytest.mark.parametrize("language", ["r", "python"])
def test_a_design_too_hard_for_the_usual_routines_is_refused(tmp_path, language):
    assessment = fit("grade ~ year + I(year^2) + I(year^3) + I(year^4)", method="ordinal").run(tmp_path)[1]
    with pytest.raises(InputError, match="nearly repeat"):
        script(language, assessment)


def test_the_dates_of_an_open_document_are_for_python_alone(tmp_path):
    assessment = Analysis("y ~ start + stop", file=open_document).run(tmp_path)[1]
    assert_same(run_python(script("python", assessment), tmp_path), assessment)
    with pytest.raises(InputError, match="the dates in"):
        script("r", assessment)


def test_a_lasso_with_many_solutions_is_refused(tmp_path):
    with pytest.raises(InputError, match="repeat others exactly"):
        script("r", fit("y ~ a + double", method="lasso", penalty=0.01).run(tmp_path)[1])


def test_without_a_file_there_is_only_a_query():
    table = Table.from_frame(simulated(1))
    assessment = assess(table, specify(table, "y ~ a + g")[0])
    assert_query_scores(sqlite, assessment, table)
    with pytest.raises(InputError, match="did not come from a file"):
        script("r", assessment)


def test_any_text_comes_back_as_itself():
    random, marks = np.random.default_rng(1), list("\"'`\\\n\r\t{}%#-;$ aé\u2028\u202e\U0001f600\U000e0001")
    texts = ["".join(random.choice(marks, 8)) for _ in range(200)]
    assert eval(PYTHON.texts(texts)) == texts
    query = f"SELECT {', '.join(map(SQL.text, texts))}"
    assert list(sqlite(query, pd.DataFrame({"a": [1]})).iloc[0]) == texts
    assert all(line.isprintable() and line.startswith("--") for line in SQL.comment("".join(texts)))


def test_a_long_split_is_whole_in_the_file_and_short_on_the_page():
    table = read_bytes(simulated(1, 20_000).to_csv(index=False).encode(), "/on/the/server/big.csv")
    assessment = assess(table, specify(table, "y ~ a")[0], RandomSplit())
    for language in LANGUAGES:
        code = script(language, assessment)
        assert "server" not in code
        assert len(abridged(code)) < 3_000
        assert (code.count(",") > 14_000) == (language != "sql")
