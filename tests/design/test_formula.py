import random

import pytest

from core import InputError
from core.design.formula import Formula, parse_formula
from core.design.terms import Variable, arranged, formula_text, term_name

COLUMNS = ["y", "a", "b", "c", "BMI (kg)", "1", "Split"]


def terms_of(text, **options):
    return [term_name(term) for term in parse_formula(text, COLUMNS, **options).terms]


def test_the_dot_leaves_out_the_outcome_and_columns_with_a_role():
    assert terms_of("y ~ . - c", reserved=["Split"]) == ["a", "b", "BMI (kg)", "1"]


def test_a_column_named_1_is_not_the_intercept():
    assert terms_of("y ~ 1") == []
    assert terms_of("y ~ `1`") == ["1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a + b", "needs the outcome"),
        ("~ a", "needs the outcome"),
        ("y ~", "ends where"),
        ("y ~ a +", "ends where"),
        ("y ~ (a + b", r"“\)”"),
        ("y ~ a b", "“b” at position 7"),
        ("y ~ a - typo", "no column named “typo”"),
        ("y ~ A", "Did you mean “a”"),
        ("y ~ BMI (kg)", "between backticks: `BMI \\(kg\\)`"),
        ("y ~ `a", "never closed"),
        ("y ~ a - 1", "has an intercept"),
        ("y ~ 0 + a", "has an intercept"),
        ("y ~ a + y", "is the outcome"),
        ("y ~ a / b", "“/”"),
        ("y ~ I(a + b)", r"“\^”"),
        ("y ~ I(a^1e999)", "where a number should be"),
        ("y ~ poly(a, 2.5)", "whole number"),
        ("y ~ (a + b)^0", "whole number"),
        ("y ~ exp(a)", "“exp” is not a function"),
        ("y ~ " + "(" * 51 + "a" + ")" * 51, "50 deep"),
        ("y ~ a" + " " * 10_000, "limit is 10,000"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_formula(text, COLUMNS)


def test_nothing_in_a_formula_or_a_name_is_run(tmp_path):
    code = f"open({str(tmp_path / 'made')!r}, 'w')"
    for text in (f"y ~ {code}", f"y ~ I({code})", f"y ~ {{{code}}}"):
        with pytest.raises(InputError):
            parse_formula(text, COLUMNS)
    assert parse_formula("y ~ .", ["y", code]).terms == ((Variable(code),),)
    assert not list(tmp_path.iterdir())


def test_an_explosion_of_terms_is_refused():
    with pytest.raises(InputError, match="1,000 coefficients"):
        parse_formula("y ~ .^20", ["y", *(f"x{at}" for at in range(40))])


@pytest.mark.parametrize("seed", range(30))
def test_any_names_survive_the_trip_through_formula_text(seed):
    dice = random.Random(seed)
    names = list(
        dict.fromkeys("".join(dice.choices("ab1. `\\~+:*(é²'\"_", k=dice.randint(1, 5))) for _ in range(9))
    )
    kinds = [("", 1), ("log", 1), ("factor", 1), ("power", -1.5), ("poly", 3), ("ns", 4)]
    variables = [Variable(name, *dice.choice(kinds)) for name in names[1:]]
    terms = arranged(tuple(dice.sample(variables, dice.randint(1, 3))) for _ in range(6))
    assert parse_formula(formula_text(names[0], terms), names) == Formula(names[0], terms)
