import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.evaluate.assessment import assess
from core.export.code import LANGUAGES, abridged, script
from core.export.code.syntax import PYTHON, SQL
from core.model.specifying import specify
from core.prepare.columns import ChangeKind
from core.prepare.dates import ElapsedDays
from core.table.reading import read_bytes
from core.table.split import RandomSplit
from core.table.table import Table
from tests.export.code.analyses import ANALYSES, Analysis, fit, study, written
from tests.export.code.running import assert_query_scores, run_python, run_sql
from tests.support import simulated


@pytest.mark.parametrize("language", ["r", "python"])
def test_a_plain_model_is_a_dozen_lines(tmp_path, language):
    code = script(language, ANALYSES["plain"].run(tmp_path)[1])
    assert len([line for line in code.splitlines() if line and not line.startswith("#")]) <= 12
    assert "glm(y ~ a + b, family = binomial" in code or 'smf.logit("y ~ a + b"' in code


def test_a_script_stops_on_another_file(tmp_path):
    code = script("python", ANALYSES["plain"].run(tmp_path)[1])
    study().iloc[1:].to_csv(tmp_path / "study.csv", index=False)
    with pytest.raises(AssertionError):
        run_python(code, tmp_path)


@pytest.mark.parametrize("language", ["r", "python"])
def test_a_design_too_hard_for_the_usual_routines_is_refused(tmp_path, language):
    assessment = fit("grade ~ year + I(year^2)", method="ordinal").run(tmp_path)[1]
    with pytest.raises(InputError, match="nearly repeat"):
        script(language, assessment)


def test_a_lasso_with_many_solutions_is_refused(tmp_path):
    with pytest.raises(InputError, match="repeat others exactly"):
        script("r", fit("y ~ a + double", method="lasso", penalty=0.01).run(tmp_path)[1])


def test_without_a_file_there_is_only_a_query():
    table = Table.from_frame(simulated(1))
    assessment = assess(table, specify(table, "y ~ a + g")[0])
    assert_query_scores(assessment, table)
    with pytest.raises(InputError, match="did not come from a file"):
        script("r", assessment)


@pytest.mark.parametrize("method", ["logit", "probit"])
def test_a_query_gives_null_for_what_it_cannot_score_and_never_overflows(tmp_path, method):
    code = script("sql", fit("y ~ a + h + log(share)", method=method).run(tmp_path)[1])
    rows = [
        (1e9, "u", 1),
        (-1e9, "u", 1),
        (None, "u", 1),
        ("", "u", 1),
        ("e", "u", 1),
        (1, "w", 1),
        (1, "u", 0),
    ]
    found = run_sql(code, pd.DataFrame(rows, columns=["a", "h", "share"]))["probability"]
    np.testing.assert_allclose(found, [1, 0, *[np.nan] * 5], atol=1e-12)


def test_a_query_scores_a_file_imported_as_text(tmp_path):
    source, assessment = ANALYSES["marks of missing"].run(tmp_path)
    assert_query_scores(
        assessment, source, pd.read_csv(tmp_path / "marks.csv", dtype=str, keep_default_na=False)
    )


def test_a_query_reads_dates_as_the_app_does(tmp_path):
    days = [
        "1.2.2020",
        "29.02.2000",
        "29.2.2021",
        "31.04.2020",
        "5.11.1968",
        "soon",
        "later",
        "never",
        "01.03.2100",
    ]
    text = simulated(1, 90).assign(day=days * 10).to_csv(index=False)
    steps = (ChangeKind("day", "date", "%d.%m.%Y"), ElapsedDays("day", "age"))
    source, assessment = Analysis("y ~ age", steps=steps, file=written("d.csv", lambda: text)).run(tmp_path)
    assert_query_scores(assessment, source)


def test_a_query_adds_up_hundreds_of_terms(tmp_path):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"g": [f"g{at % 990}" for at in range(2000)], "y": random.integers(0, 2, 2000)})
    given = {"method": "published", "coefficients": tuple((f"gg{at}", at / 500) for at in range(1, 990))}
    file = written("w.csv", lambda: frame.to_csv(index=False))
    source, assessment = Analysis("y ~ g", file=file, changes=given).run(tmp_path)
    assert_query_scores(assessment, source)


def test_any_text_comes_back_as_itself():
    random, marks = np.random.default_rng(1), list("\"'`\\\n\r\t{}%#-;$ aé\u2028\u202e\U0001f600\U000e0001")
    texts = ["".join(random.choice(marks, 8)) for _ in range(200)]
    assert eval(PYTHON.texts(texts)) == texts
    query = f"SELECT {', '.join(map(SQL.text, texts))}"
    assert list(run_sql(query, pd.DataFrame({"a": [1]})).iloc[0]) == texts
    assert all(line.isprintable() and line.startswith("--") for line in SQL.comment("".join(texts)))


def test_a_long_split_is_whole_in_the_file_and_short_on_the_page():
    table = read_bytes(simulated(1, 20_000).to_csv(index=False).encode(), "/on/the/server/big.csv")
    assessment = assess(table, specify(table, "y ~ a")[0], RandomSplit())
    for language in LANGUAGES:
        code = script(language, assessment)
        assert "server" not in code
        assert len(abridged(code)) < 3_000
        assert (code.count(",") > 14_000) == (language != "sql")
