"""The query gives the app's probabilities, however the database holds the file's columns."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from core.design.terms import PartName, Variable
from core.export.code import script
from core.prepare.bins import CutAt
from core.prepare.columns import ChangeKind, Rename
from core.prepare.dates import DatePart, ElapsedDays
from core.prepare.fills import FillLevel
from core.prepare.levels import MergeLevels, PoolRare
from core.table.reading import ColumnOptions, ReadOptions
from core.table.reading.options import WHITESPACE
from tests.export.code.analyses import ANALYSES, FORMS, Analysis, fit
from tests.export.code.databases import each_database, postgres
from tests.export.code.running import assert_query_scores
from tests.export.code.study_files import written
from tests.support import DATA, simulated

TEXT_FORMS = [name for name in FORMS if name.endswith((".csv", ".txt", ".dat", ".data"))]


def analysed(folder, frame, formula, **choices):
    return Analysis(formula, file=written("t.csv", lambda: frame.to_csv(index=False)), **choices).run(folder)


def as_written(path, source):
    """The cells of a text file's table, as an import without types leaves them."""
    reading, left_out = source.reading, {row for rows in source.reading.rows_left_out for row in rows.rows}
    cells = pd.read_csv(
        path,
        sep=r"\s+" if reading.separator == WHITESPACE else reading.separator,
        quotechar=reading.quote or '"',
        encoding=reading.encoding,
        names=range(1, 30),
        dtype=str,
        keep_default_na=False,
        skip_blank_lines=False,
    )
    cells = cells.set_axis(cells.index + 1).loc[reading.first_row : reading.last_row]
    cells = cells[~cells.index.isin(left_out) & (cells.fillna("") != "").any(axis=1)]
    return pd.DataFrame({column.name: cells[column.position] for column in reading.columns})


@each_database
@pytest.mark.parametrize("name", [*TEXT_FORMS, "messy", "european", "credits and months", "marks of missing"])
def test_a_file_imported_as_text(database, tmp_path, name):
    source, assessment = ANALYSES[name].run(tmp_path)
    assert_query_scores(database, assessment, source, as_written(tmp_path / source.reading.file, source))


@each_database
def test_what_spss_declares_missing_though_no_training_row_had_it(database, tmp_path):
    frame = simulated(1).assign(code=lambda f: f.g.map({"p": 1, "q": 2, "r": 3}))
    missing = {"b": [{"lo": 90, "hi": 99}], "code": [9]}
    labels = {"code": {1: "one", 2: "two", 3: "three", 9: "refused"}}
    pyreadstat.write_sav(
        frame, path := tmp_path / "t.sav", missing_ranges=missing, variable_value_labels=labels
    )
    steps = (PoolRare("code", "pooled", 0.32),)
    code = script("sql", Analysis("y ~ b + pooled", steps=steps, file=lambda _: path).run(tmp_path)[1])
    new = pd.DataFrame({"b": [3, 95, 3, 3, 100], "code": ["1", "1", "9", "refused", "two"]})
    assert list(database(code, new)["probability"].isna()) == [False, True, True, True, False]


@each_database
def test_the_booleans_of_a_spreadsheet(database, tmp_path):
    path = DATA / "faults" / "bool.csv"
    source, assessment = Analysis("y ~ x + smoker", file=lambda _: path).run(tmp_path)
    assert_query_scores(database, assessment, source, pd.read_csv(path))


@each_database
@pytest.mark.parametrize("words", [("True", "False"), ("Yes", "No"), ("t", "f"), ("Y", "N"), (1, 0)])
@pytest.mark.parametrize("changed", [False, True])
def test_any_two_words_that_a_database_takes_for_a_boolean(database, tmp_path, words, changed):
    frame = simulated(1).assign(smokes=lambda f: np.where(f.b > 3, *words))
    yes = "TRUE" if words[0] == "True" else str(words[0])
    steps = (Rename("smokes", "habit"), MergeLevels("habit", (yes,), "smoker"), FillLevel("habit"))
    source, assessment = analysed(
        tmp_path, frame, f"y ~ a + {'habit' if changed else 'smokes'}", steps=steps if changed else ()
    )
    assert_query_scores(database, assessment, source, frame.assign(smokes=frame.b > 3))


@each_database
def test_levels_are_matched_as_those_of_new_rows_are(database, tmp_path):
    frame = simulated(1).assign(
        zip=lambda f: f.g.map({"p": "01", "q": "02", "r": "10"}),
        town=np.resize(["Évry", "Bath", "Bath"], 200),
        gene=["Aa"] * 3 + ["AA", "aa"] * 98 + ["Aa"],
    )
    steps = (PoolRare("gene", "common", 0.05),)
    source, assessment = analysed(tmp_path, frame, "y ~ zip + town + common", steps=steps)
    stored = frame.assign(zip=frame.zip.astype(int), town=frame.town.str.upper())
    assert_query_scores(database, assessment, source, stored)


def test_single_precision_does_not_cross_the_edge_of_a_bin(tmp_path):
    frame = simulated(1).assign(a=lambda f: f.a.round(1))
    source, assessment = analysed(tmp_path, frame, "y ~ band", steps=(CutAt("a", "band", (-0.1, 0.7)),))
    assert_query_scores(postgres, assessment, source, types={"a": "real"})


@each_database
def test_the_answer_takes_no_name_that_the_table_has(database, tmp_path):
    frame = simulated(1).rename(columns={"a": "Probability", "b": "model_probability"})
    source, assessment = analysed(tmp_path, frame, "y ~ Probability")
    assert_query_scores(database, assessment, source)
    assert database(script("sql", assessment), frame).columns[-1] == "model_model_probability"


def moments(seed, days=20_000):
    seconds = np.random.default_rng(seed).integers(0, days * 86_400, 200)
    edges = pd.to_datetime(["2000-02-29 23:59", "2000-03-01 00:01", "1999-12-31 23:30", "1970-01-01 00:30"])
    return pd.Series([*edges, *(pd.Timestamp("1965-01-01") + pd.to_timedelta(seconds[4:], "s"))])


def assert_dates_are_read(database, folder, cells, stored=None, **setup):
    """The model's slope is 1 an hour about each row's own date, so that any slip shows."""
    frame = simulated(1).assign(seen=cells)
    reading = ReadOptions(columns=(ColumnOptions("seen", "date"),))
    dates = analysed(folder, frame, "y ~ a", reading=reading)[0].column("seen")
    frame["before"] = (dates - pd.Timedelta(hours=1)).dt.strftime("%Y-%m-%d %H:%M:%S")
    steps = (ElapsedDays("seen", "gap", "before"), DatePart("seen", "month", "month"))
    typed = ((PartName(Variable("gap")),), 24.0), ((PartName(Variable("month"), "Mar"),), 1.0)
    given = {"method": "published", "coefficients": typed}
    source, assessment = analysed(
        folder, frame, "y ~ gap + month", steps=steps, reading=reading, changes=given
    )
    assert_query_scores(
        database, assessment, source, frame if stored is None else frame.assign(seen=stored), **setup
    )


@each_database
@pytest.mark.parametrize(
    "spelling",
    [
        *("%d/%m/%Y", "%m/%d/%y %I:%M %p", "%d.%m.%Y %H:%M:%S", "%Y/%m/%d", "%d-%b-%y", "%B %d, %Y %H:%M"),
        *("%d%b%Y:%H:%M:%S", "%Y-%m-%dT%H:%M:%S.250", "%Y%m%d", "%b-%y", "%B %Y", "%Y-%m", "%m/%Y"),
    ],
)
def test_dates_as_the_file_spells_them(database, tmp_path, spelling):
    assert_dates_are_read(database, tmp_path, moments(1).dt.strftime(spelling))


@each_database
def test_dates_without_leading_zeros_among_a_spreadsheets_day_numbers(database, tmp_path):
    cells = [f"{one.day}/{one.month}/{one.year} {one.hour}:{one.minute:02}" for one in moments(2)]
    assert_dates_are_read(database, tmp_path, [*cells[:-3], "36585", "45000.75", "25568"])


@each_database
@pytest.mark.parametrize("zones", [("+05:30", "-08:00", "Z", "+14:00"), (" +0100", " -0330"), (" UTC",)])
@pytest.mark.parametrize("kind", ["text", "timestamptz"])
def test_times_with_a_zone_go_to_utc(database, tmp_path, zones, kind):
    cells = moments(3).dt.strftime("%Y-%m-%d %H:%M:%S") + np.resize(zones, 200)
    assert_dates_are_read(database, tmp_path, cells, types={"seen": kind}, zone="America/St_Johns")


@pytest.mark.parametrize("kind", ["timestamp", "timestamptz"])
def test_times_without_a_zone_keep_their_clock(tmp_path, kind):
    times = moments(4).dt.normalize() + pd.Timedelta("13:05:09.5")
    cells = times.dt.strftime("%d/%m/%Y %H:%M:%S.%f")
    assert_dates_are_read(postgres, tmp_path, cells, times, types={"seen": kind}, zone="Asia/Kolkata")


@each_database
def test_a_point_marks_thousands_only_in_text(database, tmp_path):
    cells = np.resize(["1.200", "1,125", "-2.500", "-0,125", "12.345,5", "7"], 200)
    source, assessment = analysed(tmp_path, simulated(1).assign(paid=cells), "y ~ paid")
    assert_query_scores(database, assessment, source)
    assert_query_scores(database, assessment, source, source.frame.assign(paid=cells))


@pytest.mark.parametrize("method", ["logit", "probit"])
@each_database
def test_a_query_gives_null_for_what_it_cannot_score_and_never_overflows(database, tmp_path, method):
    code = script("sql", fit("y ~ a + h + log(share)", method=method).run(tmp_path)[1])
    junks = ["e", "1-2", "1.2.3", "5e", "5e+", "--1", "+-1", ".", "-", "e5", "1e2.5", "1 2", "NaN"]
    rows = [
        (1e9, "u", 1),
        (-1e9, "u", 1),
        (None, "u", 1),
        ("", "u", 1),
        *((junk, "u", 1) for junk in junks),
        (1, "w", 1),
        (1, "u", 0),
    ]
    found = database(code, pd.DataFrame(rows, columns=["a", "h", "share"]))["probability"]
    np.testing.assert_allclose(found.astype(float), [1, 0, *[np.nan] * (4 + len(junks))], atol=1e-12)


@each_database
def test_a_query_reads_dates_as_the_app_does(database, tmp_path):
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
    assert_query_scores(database, assessment, source)


@each_database
def test_a_query_adds_up_hundreds_of_terms(database, tmp_path):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"g": [f"g{at % 990}" for at in range(2000)], "y": random.integers(0, 2, 2000)})
    given = {"method": "published", "coefficients": tuple((f"gg{at}", at / 500) for at in range(1, 990))}
    file = written("w.csv", lambda: frame.to_csv(index=False))
    source, assessment = Analysis("y ~ g", file=file, changes=given).run(tmp_path)
    assert_query_scores(database, assessment, source)


@each_database
def test_a_query_reads_hundreds_of_columns(database, tmp_path):
    values = np.random.default_rng(1).normal(size=(6, 850)).round(2)
    frame = pd.DataFrame(values).add_prefix("v").assign(y=[0, 1] * 3)
    given = {"method": "published", "coefficients": tuple((f"v{at}", at / 20_000) for at in range(850))}
    source, assessment = analysed(tmp_path, frame, "y ~ .", changes=given)
    assert_query_scores(database, assessment, source, types=dict.fromkeys(frame, "real"))
