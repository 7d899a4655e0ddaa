"""Reports for a purpose: what each holds, in each kind of file, and for each kind of model."""

import re
from dataclasses import replace

import pytest
from scipy import stats

from core.design.terms import PartName, Variable
from core.errors import Notice
from core.explain.italics import runs_of
from core.explain.sheet import Sheet
from core.export.report.build import build_report, usual_sections
from core.export.report.document import Picture
from core.export.report.formats import rendered
from core.export.report.styles import APA, ASSOCIATION, BUSINESS, HOMEWORK, PREDICTION
from core.export.report.styles.apa_notation import bounded, decimals, title_case
from core.model.search_spec import Search
from core.prepare.columns import Rename
from core.samples import open_sample
from core.table.split import RandomSplit
from core.table.table import Table
from core.workspace.edits import add_step
from core.workspace.report_choices import ReportChoices
from core.workspace.storage.project import project_bytes
from core.workspace.workspace import Workspace
from logitlab.cli import run
from tests.export.private_table import MODELS, SECRETS, attempts_of, drawn_numbers, numbers_in, texts_in
from tests.export.reports import (
    NAMES,
    as_word,
    as_workbook,
    awkward_workspace,
    blocks,
    prose,
    study_of,
    styled,
    table_rows,
    with_model,
)
from tests.export.test_report import varied
from tests.support import DATA, simulated, table

SHORT = (HOMEWORK, APA, ASSOCIATION, PREDICTION, BUSINESS)
BIRTHS = "low ~ age + race + smoke"


@pytest.fixture(scope="module")
def volunteers():
    return styled(with_model(table("volunteers"), "volunteer ~ sex + neuroticism * extraversion"), APA)


def test_the_apa_table_has_rs_figures(volunteers):
    rows = table_rows(volunteers, "Logistic Regression Predicting Volunteer")
    assert rows["Intercept"][:4] == ["−2.358", "0.501", "−4.70", "< .001"]
    assert rows["sex: male vs. female"] == ["−0.247", "0.112", "−2.21", ".027", "0.781", "[0.628, 0.972]"]
    assert rows["neuroticism × extraversion"] == [
        "−0.009",
        "0.003",
        "−2.92",
        ".004",
        "0.991",
        "[0.986, 0.997]",
    ]


def test_the_apa_text_has_rs_tests(volunteers):
    """From glm, car::Anova, and the coefficients' covariance."""
    for said in (
        "was statistically significant, χ²(4, N = 1,421) = 36.07, p < .001, Nagelkerke R² = .03.",
        "was associated with lower odds of volunteer = yes, OR = 0.78, 95% CI [0.63, 0.97], p = .027.",
        "interaction was statistically significant, likelihood-ratio χ²(1) = 8.62, p = .003.",
        "at extraversion = 7, OR = 1.05, 95% CI [1.01, 1.09], p = .008;",
        "Table 1 gives the coefficients.",
        "Figure 1 shows the interaction.",
    ):
        assert said in prose(volunteers)
    (picture,) = blocks(volunteers, Picture)
    assert "Neuroticism by Extraversion" in picture.title


def test_each_kind_of_file_has_the_apas_italics_and_captions(volunteers):
    assert {part for text in blocks(volunteers, str) for part, slanted in runs_of(text) if slanted} == {
        *"NpRz",
        "OR",
    }
    word = as_word(volunteers)
    assert {"p", "OR", "Note.", "Logistic Regression Predicting Volunteer"} <= {
        run.text for paragraph in word.paragraphs for run in paragraph.runs if run.italic
    }
    assert [cell.paragraphs[0].runs[0].italic for cell in word.tables[0].rows[0].cells[:3]] == [
        None,
        True,
        True,
    ]
    page = rendered(volunteers, "html").decode()
    assert "<i>p</i> = .027" in page and "<b>Figure 1</b><br><i>Predicted" in page
    worksheet = as_workbook(volunteers).worksheets[2]
    assert worksheet["B3"].value == "B" and worksheet["B3"].font.italic
    assert worksheet["B4"].value == pytest.approx(-2.358207325)


def test_apa_numbers():
    assert [bounded(text) for text in ("0.050", "< 0.001", "−0.03", "1.000")] == [
        ".050",
        "< .001",
        "−.03",
        "1.000",
    ]
    assert [decimals(value) for value in (0.5, 0.0, 0.00012, 3e9)] == ["0.50", "0.00", "0.00012", "3.0e9"]


@pytest.mark.parametrize("seed", range(4))
def test_the_apa_sentences_agree_with_their_own_figures(seed):
    text = prose(
        styled(with_model(Table.from_frame(simulated(seed, 90)), "y ~ a + b + g"), APA, ["apa-results"])
    )
    found = re.findall(
        r"was (not significantly|associated with \w+)[^,]*, OR = ([\d.]+), 95% CI [^p]*p . ([\d.]+\d)", text
    )
    assert len(found) == 4
    for finding, ratio, p in found:
        direction = f"associated with {'higher' if float(ratio) > 1 else 'lower'}"
        assert finding == (direction if float(p) < 0.05 else "not significantly")


@pytest.mark.parametrize(
    "options",
    [
        {"cluster": "site"},
        {"sampling_weights": "times"},
        {"method": "linear"},
        {"method": "linear", "se": "model"},
    ],
)
def test_an_f_and_its_df_give_the_p_beside_them(options):
    frame = simulated(2, 120).assign(site=[at % 10 for at in range(120)], times=[1, 2, 3] * 40)
    text = prose(styled(with_model(Table.from_frame(frame), "y ~ b + g", **options), APA, ["apa-results"]))
    found = re.findall(r"F\((\d+), (\d+)\) = ([\d.]+), p . ([\d.]+\d)", text)
    assert len(found) == 2
    for df, error_df, ratio, p in (map(float, one) for one in found):
        assert stats.f.sf(ratio, df, error_df) == pytest.approx(p, abs=0.001, rel=0.01)


def items(report, ending):
    sheet = next(one for one in blocks(report, Sheet) if one.title.endswith(ending))
    return {row[0].text: row for row in sheet.rows}


def test_the_checklist_is_of_this_very_report():
    workspace = with_model(table("birthweight"), BIRTHS)
    whole = styled(workspace, ASSOCIATION)
    assert {"12c", "13a", "14a", "16a", "16c"} <= items(whole, "answers").keys()
    assert {"12b", "12e", "17", "22"} <= items(whole, "must add").keys()
    kept = [key for key in usual_sections(1, ASSOCIATION) if key != "crude"]
    shorter = styled(workspace, ASSOCIATION, [*kept, "calibration"])
    assert "16a" in items(shorter, "must add") and shorter.chapters[-1].title == "STROBE"
    assert "Crude estimates" in prose(whole) and "Crude estimates" not in prose(shorter)
    assert "16a" in items(
        styled(with_model(table("birthweight"), BIRTHS, method="ridge"), ASSOCIATION), "must add"
    )
    crossed = styled(with_model(workspace, "low ~ age * smoke"), ASSOCIATION)
    assert "12e" in items(crossed, "answers")


@pytest.mark.parametrize(("style", "last"), [(ASSOCIATION, 22), (PREDICTION, 27)])
def test_no_item_of_a_guideline_is_forgotten(style, last):
    report = styled(with_model(table("birthweight"), BIRTHS), style, ["checklist"])
    named = ", ".join(items(report, "must add"))
    numbers = {int(number) for number in re.findall(r"\d+", named)}
    numbers |= {n for low, high in re.findall(r"(\d+) to (\d+)", named) for n in range(int(low), int(high))}
    assert numbers == set(range(1, last + 1))


def test_the_short_styles_are_short():
    study = study_of(with_model(table("birthweight"), BIRTHS))
    for style, most in ((HOMEWORK, (3, 1)), (APA, (1, 1)), (BUSINESS, (0, 1))):
        report = build_report(study, style=style)
        assert (len(blocks(report, Sheet)), len(blocks(report, Picture))) == most


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ 1", {}),
        ("y ~ ns(a, 3) * g", {"method": "firth"}),
        ("y ~ a + g", {"method": "lasso"}),
        ("y ~ a + g", {"method": "linear"}),
        ("y ~ a", {"method": "probit", "weights": "times"}),
        ("y ~ a + g", {"sampling_weights": "times", "cluster": "b"}),
        ("y ~ a + g", {"prevalence": 0.02, "subset": ["b>1"]}),
        ("grade ~ a * g", {"method": "multinomial"}),
        ("grade ~ a + g", {"method": "ordinal"}),
    ],
)
def test_every_kind_of_model_gets_every_style(formula, options):
    study = study_of(
        with_model(Workspace(Table.from_frame(varied()), split=RandomSplit()), formula, **options)
    )
    for style in SHORT:
        report = build_report(study, style=style)
        assert not re.search(r"\bnan\b|\bNone\b", prose(report))
        assert not all(isinstance(block, Notice) for block in blocks(report))
        assert rendered(report, "xlsx")
        if options.get("method") == "lasso":
            assert "significant" not in prose(report)


@pytest.mark.parametrize("style", SHORT, ids=lambda style: style.name)
def test_names_stay_text_and_each_model_is_described(style):
    study = study_of(awkward_workspace())
    report = build_report(study, [key for key in usual_sections(1, style) if "fi" not in key], style=style)
    page = rendered(report, "html").decode()
    assert NAMES[1] not in page and page.count("<script") == 1
    assert list(study.assessments.values())[1].model.spec.formula in prose(report)
    assert as_word(report) and as_workbook(report)


@pytest.mark.parametrize("name", MODELS)
def test_without_rows_no_style_holds_a_persons_value(name):
    study = study_of(MODELS[name]())
    for style in (HOMEWORK, APA, ASSOCIATION, PREDICTION):
        report = build_report(study, style=style)
        assert not SECRETS & (numbers_in(texts_in(rendered(report, "xlsx"))) | drawn_numbers(report))


def test_a_searched_or_typed_model_claims_no_significance():
    workspace = with_model(table("birthweight"), BIRTHS)
    spec = workspace.active.spec
    searched = replace(spec, search=Search(spec.terms, "backward", "aic", chosen=spec.terms))
    typed = replace(
        spec, method="published", coefficients=(((), -1.0), ((PartName(Variable("age")),), -0.05))
    )
    for one in (searched, typed):
        study = study_of(workspace.edit_model(workspace.active.id, one))
        texts = {style: prose(build_report(study, style=style)) for style in SHORT}
        assert "in this model" in texts[APA] and not re.search("significant|p [=<] ", texts[APA])


def test_table_one_of_trials_counts_the_trials():
    frame = table("menarche").frame.assign(older=lambda rows: rows.Age > 13)
    workspace = with_model(Table.from_frame(frame), "Menarche ~ Age", trials="Total")
    assert "N = 3,918" in prose(styled(workspace, APA)) and styled(workspace, PREDICTION)
    sheet = blocks(styled(workspace, ASSOCIATION, exposure="older"), Sheet)[0]
    assert sheet.headings[2].label.endswith(f"(n = {frame.Total[frame.older].sum():,.0f})")
    assert sheet.headings[2].label.startswith("older = ")


def test_without_rows_a_small_subgroup_goes_with_the_next_smallest():
    workspace = with_model(table("birthweight"), BIRTHS)  # ptl is 0, 1, 2 and 3 in 159, 24, 5 and 1 rows
    for with_rows, levels in ((False, ["0", "1"]), (True, ["0", "1", "2", "3"])):
        report = styled(workspace, PREDICTION, [], with_rows, subgroup="ptl")
        assert [row[0].text for row in blocks(report, Sheet)[0].rows] == [*levels, "All"]


def test_one_persons_trials_are_no_subgroup_and_no_column_of_table_one():
    workspace = attempts_of("right ~ income")
    for with_rows in (False, True):
        reports = (
            styled(workspace, PREDICTION, [], with_rows, subgroup="job"),
            styled(workspace, ASSOCIATION, ["table-1"], with_rows, exposure="job"),
        )
        assert ["mayor" in texts_in(rendered(one, "xlsx")) for one in reports] == [with_rows] * 2


def test_missing_values_are_counted_for_each_predictor():
    frame = table("diabetes_missing").frame
    report = styled(
        with_model(Table.from_frame(frame), "Outcome ~ Insulin + Age"), ASSOCIATION, ["flow", "methods"]
    )
    rows = table_rows(report, "Missing values")
    assert [rows[name][0] for name in ("Insulin", "Age")] == [str(frame.Insulin.isna().sum()), "0"]
    assert "complete-case" in prose(report)


def exported(tmp_path, file, *flags):
    status = run(["export", str(file), *flags, "--to", "html", "--out", str(out := tmp_path / "report.html")])
    return out.read_text("utf-8") if status == 0 else None


def test_the_command_line(tmp_path, capsys):
    births = (DATA / "birthweight.csv", "--formula", BIRTHS)
    page = exported(
        tmp_path, *births, "--style", "association", "--section", "table-1", "--exposure", "smoke"
    )
    assert "characteristics by smoke" in page and "STROBE" not in page
    assert "By subgroup" in exported(tmp_path, *births, "--section", "data", "--subgroup", "race")
    for flags, why in (
        (("--section", "apa-table"), "full style has no section"),
        (("--exposure", "smoke"), "needs --style association"),
        (("--style", "association", "--exposure", "smoker"), "smoker"),
    ):
        assert exported(tmp_path, *births, *flags) is None
        assert why in capsys.readouterr().err


def test_a_projects_choices_apply_only_with_a_style(tmp_path):
    choices = ReportChoices("association", (("association", ("table-1",)),), "Mine", exposure="smoke")
    workspace = add_step(replace(open_sample("birthweight"), report=choices), Rename("smoke", "smoker"))
    (file := tmp_path / "work.logitlab").write_bytes(project_bytes(workspace))
    page = exported(tmp_path, file, "--style", "association")
    assert "<h1>Mine</h1>" in page and "characteristics by smoking during" in page and "STROBE" not in page
    assert "<h1>Predicting" in exported(tmp_path, file, "--section", "data")


@pytest.mark.parametrize(
    ("title", "wanted"),
    [
        ("predicting birth weight under 2.5 kg", "Predicting Birth Weight Under 2.5 kg"),
        ("a model of mother's age, by follow-up", "A Model of Mother's Age, by Follow-Up"),
        ("x1 and mmHg and high_bp and <b>", "x1 and mmHg and high_bp and <b>"),
        ("predictors of “in all, would you return?”", "Predictors of “In All, Would You Return?”"),
    ],
)
def test_apa_titles_are_in_title_case(title, wanted):
    assert title_case(title) == wanted


@pytest.mark.parametrize("outcome", ["y", "Would you return?"])
def test_a_question_is_quoted_in_sentences_and_titles_but_not_in_cells_or_formulas(outcome):
    frame = simulated(2, 80).rename(columns={"a": "How old are you?", "y": outcome})
    data = Table(Table.from_frame(frame).frame, labels={"y": "Would you return?"} if outcome == "y" else {})
    workspace = with_model(data, f"`{outcome}` ~ `How old are you?` + b")
    report = styled(workspace, APA, ["apa-results", "apa-table"])
    (sheet,) = blocks(report, Sheet)
    assert report.title == "Predictors of “Would You Return?”"
    assert sheet.title.endswith(" Predicting “Would You Return?”")
    assert "increase in “How old are you?” was" in prose(report)
    assert not re.search(r"\?(?!”)|““", prose(report) + sheet.note)
    assert sheet.rows[1][0].text == "How old are you?"
    assert " ~ `How old are you?` + b" in prose(styled(workspace, APA, ["apa-table"]))


@pytest.mark.parametrize(
    ("whole", "with_rows", "said"), [(False, False, True), (False, True, False), (True, False, False)]
)
def test_a_caption_says_so_only_where_its_values_were_rounded(whole, with_rows, said):
    frame = simulated(2, 80)
    frame["a"] = [at % 5 if whole else 3.013 + 0.0137 * at for at in range(80)]
    report = styled(with_model(Table.from_frame(frame), "y ~ a + g"), APA, ["apa-figure"], with_rows)
    assert ("rounded" in blocks(report, Picture)[0].caption) == said
