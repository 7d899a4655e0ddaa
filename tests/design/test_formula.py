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
        ("y ~ I(a + )", "position 11"),
        ("y ~ I(2 + 1)", "uses no column"),
        ("y ~ a + I(b / y)", "is the outcome"),
        ("cbind(y) ~ a", "counts the events"),
        ("y ~ I(a^1e999)", "where a number should be"),
        ("y ~ poly(a, 2.5)", "whole number"),
        ("y ~ (a + b)^0", "whole number"),
        ("y ~ sin(a)", "“sin” is not a function"),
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


@pytest.mark.parametrize(
    ("right", "width", "how_many"),
    [
        (".^20", 40, "billions of"),
        (".^9", 12, "4,016"),
        (".^9 - x0", 12, "4,015"),
        (". * . * . * . * .", 12, "1,585"),
        (" + ".join([".^2"] * 1000), 40, "thousands of"),
        ("+".join("." * 4000), 2000, "thousands of"),
    ],
    ids=range(6),
)
def test_an_explosion_of_terms_is_refused(right, width, how_many):
    with pytest.raises(InputError, match=f"{how_many} terms; a model can have 1,000 coefficients"):
        parse_formula(f"y ~ {right}", ["y", *(f"x{at}" for at in range(width))])


@pytest.mark.parametrize(
    ("text", "terms", "made"),
    [
        ("log(a) + I(a^-2) + sqrt(`1`)", ["log(a)", "I(a^-2)", "sqrt(1)"], 0),
        ("log(a+1) * I(a / b)", ["log(a + 1)", "I(a/b)", "log(a + 1):I(a/b)"], 2),
        ("I(a>60|b<2) + I(((a)) > 60 | b < 2) - scale(c)", ["I(a > 60 | b < 2)"], 1),
        ("ns(log(a + 1), 3) + I(a^2 / 2)", ["ns(log(a + 1), 3)", "I(a^2/2)"], 2),
        ("paste(a, b, sep = '`) ~') + c", ['paste(a, b, sep = "`) ~")', "c"], 1),
    ],
)
def test_an_expression_is_named_as_r_names_it(text, terms, made):
    found = parse_formula(f"y ~ {text}", COLUMNS)
    assert ([term_name(term) for term in found.terms], len(found.made)) == (terms, made)
    assert parse_formula(formula_text("y", found.terms, [one.into for one in found.made]), COLUMNS) == found


@pytest.mark.parametrize(("left", "trials"), [("cbind(y, a - y)", "a"), ("cbind(y, a)", "I(y + a)")])
def test_cbind_gives_trials_and_keeps_its_columns_from_the_dot(left, trials):
    found = parse_formula(f"{left} ~ .", ["y", "a", "b"])
    assert (found.outcome, found.trials, found.terms) == ("y", trials, ((Variable("b"),),))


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
