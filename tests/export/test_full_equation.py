"""The printed equation, worked out as a reader would, gives the model's probabilities."""

import re

import numpy as np
import pytest
from scipy.special import expit, ndtr, softmax

from core.explain.sheet import Sheet
from core.sections.full_equation import FULL_EQUATION
from core.table.table import Table
from tests.export.reports import study_of, with_model
from tests.support import simulated

FRAME = simulated(5, 300).assign(
    year=lambda rows: 1990 + 7 * rows.a**2 + rows.b, grade=lambda rows: rows.y + (rows.b > 3)
)


def printed(formula, with_rows=True, **options):
    study = study_of(with_model(Table.from_frame(FRAME), formula, **options), with_rows)
    blocks = [getattr(one, "block", one) for one in FULL_EQUATION.blocks(study, FULL_EQUATION.result(study))]
    return study.model, next(one for one in blocks if isinstance(one, Sheet)), blocks[-1]


def worked_out(sheet, rows, column=1):
    total = 0
    for row in sheet.rows:
        term = re.sub(r"\[(\w+) = (\w+)\]", r"(\1 == '\2')", row[0].text)
        for shown, meant in {"Intercept": "1", "×": "*", "−": "-", "²": "**2", "³": "**3", "^": "**"}.items():
            term = term.replace(shown, meant)
        value = eval(term, {"max": np.maximum, "log": np.log, "sqrt": np.sqrt}, dict(rows))
        total = total + float(row[column].text.replace("−", "-")) * value
    return total


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ a * g + sqrt(b) + log(year) + I(a^2)", {}),
        ("y ~ poly(year, 3) + g", {}),
        ("y ~ ns(year, 4) + ns(b, 1)", {}),
        ("y ~ ns(a, 2) * g + poly(b, 2):a", {}),
        ("y ~ a + g", {"prevalence": 0.02}),
        ("y ~ a + b + g", {"method": "lasso"}),
        ("y ~ a", {"method": "probit"}),
    ],
)
def test_the_printed_terms_give_the_models_probabilities(formula, options):
    model, sheet, _ = printed(formula, **options)
    probability = ndtr if options.get("method") == "probit" else expit
    expected = model.class_probabilities(model.frame_of(model.cases))[:, 1]
    assert np.asarray(probability(worked_out(sheet, FRAME))) == pytest.approx(expected, abs=3e-4)
    assert "within 0.001" in sheet.note


@pytest.mark.parametrize("method", ["ordinal", "multinomial"])
def test_each_class_has_its_own_column(method):
    model, sheet, _ = printed("grade ~ ns(a, 2) + g", method=method)
    sums = np.column_stack([worked_out(sheet, FRAME, column) for column in (1, 2)])
    if method == "ordinal":
        found = -np.diff(np.pad(expit(sums), ((0, 0), (1, 1)), constant_values=(1, 0)))
    else:
        found = softmax(np.pad(sums, ((0, 0), (1, 0))), axis=1)
    assert found == pytest.approx(model.class_probabilities(model.frame_of(model.cases)), abs=5e-4)


def test_without_rows_no_knot_is_a_persons_value_and_the_error_is_told():
    model, sheet, _ = printed("y ~ ns(a, 3)", with_rows=False)
    knots = [float(found[1]) for row in sheet.rows if (found := re.search(r"[−+] ([\d.]+),", row[0].text))]
    assert knots and np.abs(np.subtract.outer(knots, FRAME.a.abs().to_numpy())).min() > 1e-6
    told = float(re.search(r"by up to ([\d.]+) ", sheet.note)[1])
    assert np.abs(worked_out(sheet, FRAME) - model.fitted_linear).max() == pytest.approx(told, rel=0.06)


def test_the_example_is_the_models_own_prediction():
    model, _, example = printed("y ~ poly(a, 2) + g")
    a, g, shown = re.search(r"a = (\S+) and g = (\w),.* is ([\d.]+)%", example).groups()
    case = FRAME.head(1).assign(a=float(a.replace("−", "-")), g=g)
    assert float(shown) == pytest.approx(100 * model.predict(case).probability.iloc[0], abs=0.07)
