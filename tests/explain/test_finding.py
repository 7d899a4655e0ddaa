"""Every figure and claim is read back from the words, and checked against statsmodels on changed rows."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit, softmax
from scipy.stats import chi2
from statsmodels.miscmodels.ordinal_model import OrderedModel

from core.charts.model import forest_plot, shared_forest_plot
from core.evaluate.assessment import assess
from core.evaluate.response import response_to
from core.explain.model.finding import certainty, certainty_text, finding_text
from core.infer.finding import finding_of
from core.infer.ranking import ranked_ratios, ranking_of
from core.model.search_spec import Search
from core.model.specifying import specify
from core.predict.disclosure import Disclosure
from core.samples import open_sample
from core.table.table import Table
from logitlab.cli import run
from tests.support import DATA, table

NUMBER = r"−?\d+(?:\.\d+)?"
STOP = rf"({NUMBER})% at (?:a value of )?({NUMBER})"
CAUSAL = re.compile(r"\b(causes|leads to|makes|raises|lowers|increases|reduces|effect|affects)\b")


def rows(seed, log_odds, size=400):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": random.normal(size=size),
            "b": random.gamma(3, 40, size),
            "g": random.choice(["p", "q", "r"], size),
            "h": random.choice(["u", "v"], size),
        }
    )
    return frame.assign(y=(random.random(size) < expit(log_odds(frame, random))).astype(int))


def fitted(frame, formula, **options):
    data = Table.from_frame(frame) if isinstance(frame, pd.DataFrame) else frame
    return assess(data, specify(data, formula, **options)[0]).model


def told(frame, formula, **options):
    found = finding_of(fitted(frame, formula, **options))
    text, sureness = finding_text(found), certainty_text(found)
    assert not CAUSAL.search(f"{text} {sureness}")
    return text, sureness


def glm(frame, terms):
    return smf.glm(f"y ~ {' + '.join(terms) or 1}", frame, family=sm.families.Binomial()).fit(tol=1e-12)


def ratio_test(frame, terms, gone):
    whole, rest = glm(frame, terms), glm(frame, [term for term in terms if term not in gone])
    return 2 * (whole.llf - rest.llf), whole.df_model - rest.df_model


def value(text):
    return float(text.replace("−", "-")) if re.fullmatch(NUMBER, text) else text


def assert_rounds_to(printed, probability):
    places = len(printed.partition(".")[2])
    assert abs(value(printed) - 100 * probability) <= 0.5 * 10**-places + 1e-4


@pytest.mark.parametrize("seed", range(24))
def test_the_strongest_predictor_its_direction_size_and_certainty(seed):
    def log_odds(frame, random):
        a, b, g = random.normal(size=3) * random.choice([0, 0.2, 0.8])
        return a * frame.a + 2 * b * np.log(frame.b / 100) + 2 * g * (frame.g == "q") - 0.5

    frame, terms = rows(seed, log_odds), {"a": "a", "b": "np.log(b)", "g": "g"}
    text, sureness = told(frame, "y ~ a + log(b) + g")
    tests = {name: ratio_test(frame, terms.values(), [term]) for name, term in terms.items()}
    top = max(tests, key=lambda name: tests[name][0] - tests[name][1])
    assert re.search("“(.)”", text)[1] == top
    fit = glm(frame, terms.values())

    def mean(at):
        return fit.predict(frame.assign(**{top: value(at)})).mean()

    if top == "g":
        stops = re.findall(rf"({NUMBER})% where \S+ is (\w)", text)
        assert [level for _, level in stops] == sorted("pqr", key=mean)[::-2]
    else:
        stops = re.findall(STOP, text)
        low, high = (value(at) for _, at in stops)
        assert [low, high] == pytest.approx(frame[top].quantile([0.25, 0.75]), abs=(high - low) / 30)
        assert ("the higher the chance" in text) == (fit.params[terms[top]] > 0)
        assert ("the lower the chance" in text) == (fit.params[terms[top]] < 0)
    assert len(stops) == 2
    for chance, at in stops:
        assert_rounds_to(chance, mean(at))
    p = chi2.sf(*tests[top])
    assert ("unlikely to be luck" in sureness) == (p < 0.05 / 3)
    assert text.startswith("No predictor stands out") == ("could be luck" in sureness) == (p >= 0.05)
    assert ("p < 0.001" if p < 0.001 else f"p = {p:.3f}") in sureness
    if gap := re.search(rf"probably ({NUMBER}) to ({NUMBER}) points", sureness):

        def difference(params):
            first, second = (
                expit(smf.glm(fit.model.formula, frame.assign(**{top: value(at)})).exog @ params).mean()
                for _, at in stops
            )
            return abs(second - first)

        params = fit.params.to_numpy()
        slope = np.array([difference(params + 1e-6 * e) - difference(params) for e in np.eye(5)]) / 1e-6
        half = 1.959964 * np.sqrt(slope @ fit.cov_params().to_numpy() @ slope)
        assert_rounds_to(gap[1], difference(params) - half)
        assert_rounds_to(gap[2], difference(params) + half)


def test_the_best_of_many_columns_of_noise_is_seldom_called_clear():
    def verdict(seed):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.normal(size=(200, 12))).add_prefix("x")
        return certainty(finding_of(fitted(frame.assign(y=random.integers(2, size=200)), "y ~ .")))

    verdicts = [verdict(seed) for seed in range(40)]
    assert verdicts.count("clear") <= 5 < verdicts.count("borderline")


@pytest.mark.parametrize("formula", ["y ~ poly(a, 2) + h", "y ~ a + I(a^2) + h"])
@pytest.mark.parametrize("seed", range(4))
def test_a_bend_is_told_as_one(seed, formula):
    sign = (-1) ** seed
    frame = rows(seed, lambda frame, _: sign * (frame.a**2 - 1))
    text, _ = told(frame, formula)
    fit = glm(frame, ["a", "I(a**2)", "h"])
    assert "The link bends" in text
    assert re.findall("rises|falls", text) == ["falls", "rises"][::sign]
    stops = re.findall(STOP, text)
    for chance, at in stops:
        assert_rounds_to(chance, fit.predict(frame.assign(a=value(at))).mean())
    assert value(stops[1][1]) == pytest.approx(-fit.params["a"] / 2 / fit.params["I(a ** 2)"], abs=0.15)
    sides = ranked_ratios(fitted(frame, formula))["a"].shown
    assert [np.sign(side.estimate) for side in sides] == [-sign, sign]


@pytest.mark.parametrize("other", ["b", "h", "g"])
@pytest.mark.parametrize("seed", range(3))
def test_an_interaction_is_told_at_two_values_of_the_other(seed, other):
    def log_odds(frame, _):
        side = (frame.b - 110) / 60 if other == "b" else np.where(frame[other].isin(["q", "v"]), 1, -1)
        return frame.a * (0.4 + 1.2 * side)

    frame = rows(seed, log_odds, 800)
    text, sureness = told(frame, f"y ~ a * {other}")
    fit = glm(frame, [f"a * {other}"])
    assert re.search("depends on “(.)”", text)[1] in ("a", other)
    if not (ends := re.search(rf"As “(.)” goes from ({NUMBER}) to ({NUMBER}),", text)):
        cells = re.findall(
            rf"is ({NUMBER}), the chance is ({NUMBER})% for (\w) and ({NUMBER})% for (\w)", text
        )
        assert len(cells) == 2
        for a, *pairs in cells:
            for chance, level in (pairs[:2], pairs[2:]):
                assert_rounds_to(chance, fit.predict(frame.assign(a=value(a), **{other: level})).mean())
    else:
        legs = re.findall(rf"(rises|falls) from ({NUMBER})% to ({NUMBER})% where \S+ is ({NUMBER}|\w)", text)
        held = other if ends[1] == "a" else "a"
        assert {verb for verb, *_ in legs} == {"rises", "falls"}
        for verb, *chances, at in legs:
            means = [
                fit.predict(frame.assign(**{ends[1]: value(end), held: value(at)})).mean()
                for end in ends.groups()[1:]
            ]
            assert (verb == "rises") == (means[1] > means[0])
            for chance, mean in zip(chances, means, strict=True):
                assert_rounds_to(chance, mean)
    assert "The interaction is very unlikely to be luck" in sureness
    if swap := re.search(rf"So (\w) has the higher chance where “a” is ({NUMBER}), and (\w) where", text):
        higher, lower = (fit.predict(frame.assign(a=value(swap[2]), **{other: swap[at]})) for at in (1, 3))
        assert higher.mean() > lower.mean()


def test_an_interaction_that_the_data_do_not_bear_out_is_doubted():
    frame = rows(1, lambda frame, _: frame.a)
    assert chi2.sf(*ratio_test(frame, ["a", "h", "a:h"], ["a:h"])) > 0.05
    text, sureness = told(frame, "y ~ a * h")
    assert "may depend on “h”" in text
    assert "The interaction could be luck" in sureness


def test_an_interaction_beside_the_strongest_predictor_is_named():
    frame = rows(0, lambda f, _: (f.b - 120) / 25 + f.a * np.where(f.h == "u", 1, -1), 800)
    assert "Also, the link with “a” depends on “h”." in told(frame, "y ~ b + a * h")[0]


def test_the_volunteers_crossover_is_neither_said_nor_drawn_as_flat():
    model = fitted(table("volunteers"), "volunteer ~ sex + neuroticism * extraversion")
    text = finding_text(finding_of(model))
    assert "it is upward where “extraversion” is 10, and downward where it is 15" in text
    lines = response_to(model, "neuroticism").lines.values()
    rises = [line["probability"].iloc[-1] - line["probability"].iloc[0] for line in lines]
    assert rises[0] > 0.2
    assert rises[-1] < -0.2


@pytest.mark.parametrize("method", ["multinomial", "ordinal"])
@pytest.mark.parametrize("seed", range(5))
def test_several_classes(seed, method):
    frame, random = rows(seed, lambda *_: 0), np.random.default_rng(seed)
    chances = softmax(np.outer(frame.a, random.permutation([0, 1, 2.5])), axis=1)
    frame["y"] = (random.random((len(frame), 1)) > chances.cumsum(axis=1)).sum(axis=1)
    text, _ = told(frame, "y ~ a + b", method=method)
    if method == "ordinal":
        fit = OrderedModel(frame.y, frame[["a", "b"]], distr="logit").fit(method="newton", disp=False)
    else:
        fit = smf.mnlogit("y ~ a + b", frame).fit(disp=False)
    level, stops = int(re.search(r"chance of y = (\d)", text)[1]), re.findall(STOP, text)
    means = np.array([np.mean(fit.predict(frame[["a", "b"]].assign(a=value(at))), axis=0) for _, at in stops])
    assert level == (2 if method == "ordinal" else np.ptp(means, axis=0).argmax())
    for (chance, _), mean in zip(stops, means[:, level], strict=True):
        assert_rounds_to(chance, mean)
    assert ("the higher the chance" in text) == (np.diff(means[:, level]) > 0).all()


def test_the_six_students_are_told_why_two_tests_disagree():
    workspace = open_sample("exam")
    found = finding_of(assess(workspace.table, workspace.active.spec).model)
    assert "The higher the “hours of study”, the higher the chance of passing" in finding_text(found)
    assert "test (p = 0.039) finds a link and the table's z test (p = 0.242) does not" in certainty_text(
        found
    )


def test_counts_tell_the_same_as_the_rows_that_they_stand_for():
    frame = rows(0, lambda frame, _: frame.a, 80).assign(w=lambda frame: frame.index % 3 + 1)
    assert told(frame, "y ~ a + g", weights="w") == told(frame.loc[frame.index.repeat(frame.w)], "y ~ a + g")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"method": "ridge", "penalty": 0.05}, "gives no test"),
        ({"method": "firth"}, "very unlikely"),
        ({"method": "probit", "se": "HC3"}, "very unlikely"),
        ({"prevalence": 0.02}, "for a prevalence of 2.0%"),
    ],
)
def test_other_ways_of_fitting(options, said):
    frame = rows(0, lambda frame, _: frame.a)
    text, sureness = told(frame, "y ~ b + a + g", **options)
    assert text.startswith("What matters most is “a”. The higher it is, the higher the chance of y = 1")
    assert said in sureness
    assert (value(re.findall(STOP, text)[1][0]) < 5) == ("prevalence" in options)


def test_an_aliased_term_ranks_last_and_an_empty_lasso_finds_nothing():
    frame = rows(0, lambda frame, _: frame.a).assign(one=1.0)
    assert ranking_of(fitted(frame, "y ~ one + b + a")).predictors == ["a", "b", "one"]
    assert told(frame, "y ~ a + b", method="lasso", penalty=5)[0].startswith("No predictor moves this model")


def test_a_copy_of_a_predictor_does_not_hide_it():
    frame = rows(0, lambda frame, _: frame.a).assign(twice=lambda frame: 2 * frame.a)
    assert told(frame, "y ~ a + twice + b") == told(frame, "y ~ a + b")


def with_lookalikes(strength):
    """`a` is in three times, with a little noise."""
    frame = rows(0, lambda frame, _: strength * frame.a + (frame.h == "u"))
    noise = np.random.default_rng(1).normal(0, 0.05, (2, len(frame)))
    return frame.assign(again=frame.a + noise[0], minus=noise[1] - frame.a, id=frame.index // 4)


@pytest.mark.parametrize("strength", [0.2, 0.4, 0.6, 1.5])
def test_lookalikes_lead_where_their_joint_test_outranks_the_top_term(strength):
    frame, terms = with_lookalikes(strength), ["a", "again", "minus", "h", "b"]
    whole = glm(frame, terms).deviance
    together = glm(frame, ["h", "b"]).deviance - whole - 3
    alone = glm(frame, ["a", "again", "minus", "b"]).deviance - whole - 1
    text, _ = told(frame, f"y ~ {' + '.join(terms)}")
    opening = re.match(r"Together, (.*) matter most, .* Next comes “h”|What matters most is “h”", text)
    assert set(re.findall(r"“(\w+)”", opening[1] or "")) == (set(terms[:3]) if together > alone else set())


@pytest.mark.parametrize(
    "options",
    [{"method": "firth"}, {"method": "linear"}, {"method": "ridge", "penalty": 0.01}, {"cluster": "id"}],
)
def test_lookalikes_are_found_however_the_model_is_fitted(options):
    text, _ = told(with_lookalikes(1.2), "y ~ a + again + minus + h", **options)
    assert re.match(r"Together, “\w+”, “\w+” and “\w+” matter most, .* Next comes “h”", text)


@pytest.mark.parametrize("terms", ["a * g + again", "a + a_band", "ns(a, 3) + ns(again, 3)"])
def test_a_lookalike_may_be_in_an_interaction_or_a_category_or_a_curve(terms):
    frame = with_lookalikes(1).assign(a_band=lambda frame: pd.qcut(frame.a, 8, labels=[*"stuvwxyz"]))
    text, _ = told(frame, f"y ~ {terms} + h")
    assert re.match(r"Together, “a\w*” and “a\w*” matter most, .* Next comes “h”", text)


def test_no_interaction_is_claimed_from_a_test_of_more_or_where_a_lasso_left_it_out():
    frame = rows(0, lambda frame, _: frame.a)
    text, sureness = told(frame, "y ~ a:h")
    assert "may depend" in text
    assert "interaction" not in sureness
    assert "depend" not in told(frame, "y ~ a * h", method="lasso", penalty=0.12)[0]


def test_a_searched_model_claims_no_significance():
    model = fitted(rows(0, lambda frame, _: frame.a), "y ~ a + b")
    search = Search(model.spec.terms, "backward", "aic", chosen=model.spec.terms)
    sureness = certainty_text(finding_of(assess(model.table, replace(model.spec, search=search)).model))
    assert "no fair test" in sureness
    assert "luck" not in sureness


def test_without_rows_no_value_or_outcome_of_one_person_is_told():
    frame = rows(3, lambda frame, _: 2 * frame.a, 41).assign(a=lambda frame: frame.a.round(2))
    rare = frame.assign(a=np.arange(41) < 3, y=np.where(np.arange(41) < 3, 1, np.arange(41) % 9 == 0))
    texts = []
    for one in (frame.assign(a=frame.a * 1000 + 7), rare, rare.assign(a=["p", "q", "q", *"r" * 38])):
        model = fitted(one, "y ~ a")
        disclosure = Disclosure(model, model.table)
        texts.append(finding_text(finding_of(model, disclosure.rounding, disclosure.rare_levels)))
    assert [value(at.replace(",", "")) % 100 for _, at in re.findall(STOP, texts[0])] == [0, 0]
    assert "%" not in texts[1]
    assert "%" not in texts[2]


def test_forest_plots_are_across_the_quartiles():
    frame = rows(0, lambda frame, _: frame.a + frame.b / 100 - 1)
    model, fit = fitted(frame, "y ~ a + log(b) + h"), glm(frame, ["a", "np.log(b)", "h"])
    a, b = (frame[name].quantile([0.25, 0.75]).to_numpy() for name in "ab")
    expected = [
        fit.params["a"] * np.ptp(a),
        fit.params["np.log(b)"] * np.ptp(np.log(b)),
        fit.params["h[T.v]"],
    ]
    assert forest_plot(model, 0).data[0].x == pytest.approx(expected)
    shared = shared_forest_plot({"one": fitted(frame, "y ~ a"), "two": model}, {"one": 0, "two": 1}, {})
    assert shared.data[1].x == pytest.approx(expected)
    assert [one.overall[0].estimate for one in ranked_ratios(model).values()] == pytest.approx(expected)


def test_a_number_whose_quartiles_tie_is_compared_more_widely():
    frame = rows(0, lambda frame, _: frame.a).assign(few=lambda f: (f.index % 6 == 0) * (f.index % 4 + 2.0))
    pair = ranked_ratios(fitted(frame, "y ~ a + few"))["few"].step.pair
    assert (pair.base, pair.value) == tuple(frame.few.quantile([0.1, 0.9])) == (0, 2)


def test_a_p_value_unlike_the_tables_names_its_test(capsys):
    """R gives x2 a likelihood-ratio p of 0.0003, and a Wald p of 0.006."""
    run(["fit", str(DATA / "mortgage.csv"), "--formula", "y ~ x1 + x2"])
    assert "(p < 0.001, by a likelihood-ratio test)" in " ".join(capsys.readouterr().out.split())
