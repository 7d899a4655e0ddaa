import pytest

from core import InputError
from core.design.formula import parse_formula
from core.design.groups import GroupTerm
from core.design.terms import term_name
from core.model.grouping import in_groups
from core.model.spec import Spec
from core.table.split import RandomSplit

COLUMNS = ["y", "a", "b", "the set", "strata", "|"]


@pytest.mark.parametrize(
    ("text", "terms", "groups"),
    [
        ("y ~ a + strata(b)", ["a"], GroupTerm("matched", "b")),
        ("y ~ strata(`the set`) + strata", ["strata"], GroupTerm("matched", "the set")),
        ("y ~ (1|b)", [], GroupTerm("random_intercept", "b")),
        ("y ~ . - `|` + (1 | b) + (1 || b)", ["a", "the set", "strata"], GroupTerm("random_intercept", "b")),
        ("y ~ (a + `|`)", ["a", "|"], None),
    ],
)
def test_groups_are_read_and_printed(text, terms, groups):
    found = parse_formula(text, COLUMNS)
    assert (list(map(term_name, found.terms)), found.groups) == (terms, groups)
    assert parse_formula(Spec("y", "1", found.terms, groups=found.groups).formula, COLUMNS) == found


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("y ~ (a | b)", "Random slopes, as for “a”"),
        ("y ~ (1 + log(a) | b)", "Random slopes"),
        ("y ~ ( | b)", "a 1 before the bar"),
        ("y ~ (1 | b) + (1 | a)", "“a” cannot as well"),
        ("y ~ (1 | b/a)", "“a” cannot as well"),
        ("y ~ strata(b, a)", "“a” cannot as well"),
        ("y ~ strata(b) + (1 | b)", "not both"),
        ("y ~ a * strata(b)", "stand alone"),
        ("y ~ (1 | b):a", "stand alone"),
        ("y ~ a - strata(b)", "stand alone"),
        ("y ~ (a + (1 | b))", "stand alone"),
        ("y ~ a + 1 | b", "between brackets"),
        ("y ~ (1 | the set)", "backticks"),
        ("y ~ (1 | b", "ends where"),
        ("y ~ strata(", "ends where"),
    ],
)
def test_other_groupings_are_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_formula(text, COLUMNS)


def test_a_split_keeps_the_groups_whole_and_they_bring_no_sandwich():
    spec, split = in_groups(Spec("y", "1", groups=GroupTerm("matched", "b")), RandomSplit(0.7, 1))
    assert split.group_column == spec.sample_design.group_column == "b"
    assert not spec.robust
