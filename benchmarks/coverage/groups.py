"""Do intervals cover, and tests keep their size, when rows come in groups?

Each group has its own shift in log-odds.

    python -m benchmarks.coverage.groups [--samples 1000]
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

from core.arrays import Floats, Ints
from core.design.terms import Variable
from core.evaluate.calibration import Calibration
from core.evaluate.delong import delong_test
from core.evaluate.scores import Scores
from core.infer.terms import term_tests
from core.model.fitted import Model
from core.model.fitting import divide, fit_model
from core.model.separation import SeparatedError
from core.model.spec import Spec
from core.model.uncertainty.sandwich import meat
from core.model.uncertainty.wald import joint_wald
from core.table.cases import Cases
from core.table.sample_design import SampleDesign
from core.table.table import Table

Random = np.random.Generator

FIGURES = ("auc", "accuracy", "sensitivity", "specificity", "precision", "npv", "f1", "balanced_accuracy")
FIGURES += ("lr_positive", "lr_negative", "intercept", "slope")
POPULATION = 200_000  # groups, whose figures stand for the truth


def members(random: Random, groups: int, size: int, equal: bool) -> Ints:
    """Each row's group. Unequal sizes are uniform from a tenth of `size` to nearly twice it."""
    sizes = size if equal else random.integers(size // 10, 2 * size - size // 10 + 1, groups)
    return np.repeat(np.arange(groups), sizes)


def alike(random: Random, group: Ints, share: float) -> Floats:
    """Standard normal, with this share of its variance between the groups."""
    between = random.normal(size=group[-1] + 1)[group]
    return np.asarray(np.sqrt(share) * between + np.sqrt(1 - share) * random.normal(size=len(group)))


def scored(random: Random, groups: int, equal: bool, intercept: float) -> list[Scores]:
    """By two fixed models that are equally good."""
    group = members(random, groups, 10, equal)
    x, other = alike(random, group, 0.8), alike(random, group, 0.8)
    chance = expit(intercept + x + other + 1.5 * alike(random, group, 1))
    outcome = (random.random(len(group)) < chance).astype(np.int8)
    design = SampleDesign(group_column="id")
    cases = Cases(np.arange(len(group)), outcome, np.ones(len(group)), ("no", "yes"), design, group)
    return [Scores(cases, expit(0.65 * (intercept + one))) for one in (x, other)]


def coverage(samples: int, equal: bool, intercept: float, grouped: bool = True) -> dict[str, float]:
    random, cutoff = np.random.default_rng(1), float(expit(0.65 * intercept))

    def figures(scores: Scores) -> dict[str, float]:
        calibration = Calibration(scores)
        line = calibration.intercept.named("intercept") | calibration.slope.named("slope")
        return scores.figures(cutoff) | line

    truth, found = figures(scored(random, POPULATION, equal, intercept)[0]), []
    for _ in range(samples):
        pair = scored(random, 50, equal, intercept)
        first, second = pair if grouped else (replace(one, cases=one.cases.ungrouped()) for one in pair)
        limits = figures(first)
        covered = {key: limits[f"{key}_low"] <= truth[key] <= limits[f"{key}_high"] for key in FIGURES}
        found.append(covered | {"DeLong rejects": delong_test(first, second).p < 0.05})
    return {str(key): float(value) for key, value in pd.DataFrame(found).mean().items()}


PREDICTORS: dict[str, Callable[[Random, Ints], object]] = {
    "number, within groups": lambda random, group: alike(random, group, 0),
    "number, half between": lambda random, group: alike(random, group, 0.5),
    "number, between groups": lambda random, group: alike(random, group, 1),
    "4 groups against 4": lambda random, group: group % 2,
    "3 levels, within groups": lambda random, group: random.choice(list("abc"), len(group)),
    "3 levels, between groups": lambda random, group: np.array(list("abc"))[group % 3],
}
BETWEEN = ("number, between groups", "3 levels, between groups")


def p_values(
    samples: int, groups: int, equal: bool, predictor: str, effect: float = 0
) -> Iterator[tuple[float, float]]:
    """The model's, and the plain sandwich's. A separated sample has no test, and is drawn again."""
    random, spec = np.random.default_rng(1), Spec("y", "1", ((Variable("x"),),), cluster="id")
    while samples:
        group = members(random, groups, 20, equal)
        chance, shift = random.random(len(group)), alike(random, group, 1)
        x = np.asarray(PREDICTORS[predictor](random, group))
        outcome = (chance < expit(shift + effect * x if effect else shift)).astype(int)
        table = Table.from_frame(pd.DataFrame({"id": group, "x": x, "y": outcome}))
        try:
            model = fit_model(table, spec, divide(table, spec, None)[0], is_refit=True)
        except SeparatedError:
            continue
        samples -= 1
        (test,) = term_tests(model).tests.values()
        yield test.p, plain_p(model)


def plain_p(model: Model) -> float:
    estimate = model.estimate
    assert estimate.bread is not None and model.method.gradients is not None
    products = meat(model.problem, model.method.gradients(model.problem, estimate.params), estimate)
    plain = replace(estimate, covariance=estimate.bread @ products @ estimate.bread, jackknife=None)
    return joint_wald(model.to_original[1:], plain)[2]


def rejections(samples: int, groups: int, equal: bool, predictor: str, effect: float = 0) -> str:
    p, plain = np.array([*p_values(samples, groups, equal, predictor, effect)]).T
    shown = p[~np.isnan(p)]
    return (
        f"{groups} {'equal' if equal else 'unequal'} groups, {predictor}: {np.mean(shown < 0.05):.1%} of the "
        f"tests shown, {np.isnan(p).mean():.1%} withheld; plain sandwich {np.mean(plain < 0.05):.1%}"
    )


def main(samples: int) -> None:
    settings = {
        "equal": (True, -0.5),
        "unequal": (False, -0.5),
        "unequal, 13% events": (False, -3.0),
        "groups ignored": (True, -0.5, False),
    }
    print(f"Coverage of 95% intervals with 50 groups of about 10 rows, % of {samples:,} samples")
    print((100 * pd.DataFrame({name: coverage(samples, *one) for name, one in settings.items()})).round(1))
    print(f"\nTrue nulls rejected at 5% with groups of about 20 rows, in {samples:,} samples")
    for equal, predictor in product((True, False), PREDICTORS):
        print(rejections(samples, 8, equal, predictor))
    for groups, predictor in product((15, 29, 30, 49, 50), BETWEEN):
        print(rejections(samples, groups, False, predictor))
    print("\nPower, for a slope of 0.5 in log-odds")
    for groups in (8, 30):
        print(rejections(samples, groups, False, "number, half between", 0.5))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    main(parser.parse_args().samples)
