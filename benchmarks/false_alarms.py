"""How often the Diagnose page warns about a model that is right.

Each trial keeps a sample's predictors (or draws rows from them, for other sizes), draws new outcomes
from the model fitted to the sample, refits it and runs every check.

    python -m benchmarks.false_alarms [--trials 100] [NAME ...]
"""

import argparse
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.special import expit

from core import fit, read_table
from core.diagnose.diagnosis import CHECKS, diagnose
from core.evaluate.assessment import assess
from core.model.specifying import specify
from core.table.table import Table

DATA = Path(__file__).parents[1] / "tests" / "data"
BIRTH = "low ~ age + lwt + race + smoke"
DIABETES = "Outcome ~ . - Split"
SURVEY = {"cluster": "group", "strata": "stratum"}


@dataclass(frozen=True)
class Setting:
    file: str
    formula: str
    rows: int | None = None  # None keeps the sample's own rows
    method: str = "logit"
    gaps: float = 0  # the share of the first predictor that is blanked at random
    sampling: bool = False  # with log-normal sampling weights
    groups: int = 0  # the column "group" has this many, two to a "stratum"
    spread: float = 0  # the SD of the shift in log-odds that a group's rows share
    added: str = ""  # to the formula of the refit
    options: dict[str, str] = field(default_factory=dict)  # of the refit
    effort: float = 1  # its share of the trials asked for


SETTINGS = {
    "mortgage": Setting("mortgage", "y ~ x1 + x2"),
    "birthweight": Setting("birthweight", BIRTH),
    "birthweight-probit": Setting("birthweight", BIRTH, method="probit"),
    "birthweight-firth": Setting("birthweight", BIRTH, method="firth"),
    "spam": Setting("spam", "Spam ~ Recipients + Hyperlinks + Characters"),
    "diabetes": Setting("diabetes", DIABETES),
    "diabetes-gaps": Setting("diabetes", DIABETES, gaps=0.15),
    "diabetes-sampling": Setting("diabetes", DIABETES, sampling=True),
    "diabetes-imputed": Setting("diabetes", DIABETES, gaps=0.4, options={"impute": "2"}),
    "survey": Setting("diabetes", DIABETES, 3_000, sampling=True, groups=30, spread=0.4, options=SURVEY),
    "clusters": Setting("diabetes", DIABETES, groups=96, spread=0.7, options={"cluster": "group"}),
    "intercepts": Setting("diabetes", DIABETES, groups=96, spread=1.5, added=" + (1 | group)"),
    "matched": Setting("diabetes", DIABETES, groups=192, spread=1, added=" + strata(group)"),
    "housing-multinomial": Setting("housing", "Sat ~ Infl + Type + Cont", method="multinomial", effort=0.5),
    "housing-ordinal": Setting("housing", "Sat ~ Infl + Type + Cont", method="ordinal", effort=0.5),
    "birthweight-2000": Setting("birthweight", BIRTH, 2_000),
    "diabetes-20000": Setting("diabetes", DIABETES, 20_000, effort=0.2),
    "birthweight-300000": Setting("birthweight", BIRTH, 300_000, effort=0.1),
}


def alarms(setting: Setting, trials: int, seed: int = 0) -> Counter[str]:
    """Warnings by check. "any" counts pages with a warning, and "notes" those with only notes."""
    random, source = np.random.default_rng(seed), read_table(DATA / f"{setting.file}.csv")
    truth = fit(source, setting.formula, method=setting.method)
    if truth.method.single_score:
        event = truth.probability(truth.fitted_linear)
        chances = np.column_stack([1 - event, event])
    else:
        chances = truth.class_probabilities(source.frame)
    found: Counter[str] = Counter()
    for _ in range(trials):
        rows = random.integers(len(source), size=setting.rows) if setting.rows else np.arange(len(source))
        frame = source.frame.take(rows).reset_index(drop=True)
        own = chances[rows]
        if setting.groups:
            # Groups differ in their predictors too, as real ones do.
            place = (truth.fitted_linear[rows] + random.normal(0, 4, len(rows))).argsort().argsort()
            group = random.permutation(setting.groups)[place * setting.groups // len(rows)]
            shifted = truth.fitted_linear[rows] + random.normal(0, setting.spread, setting.groups)[group]
            own, frame = expit(np.outer(shifted, [-1, 1])), frame.assign(group=group, stratum=group // 2)
        drawn = (random.random((len(rows), 1)) > own.cumsum(axis=1)[:, :-1]).sum(axis=1)
        frame[truth.spec.outcome] = drawn
        frame.loc[random.random(len(rows)) < setting.gaps, truth.spec.predictors[0]] = np.nan
        table = Table.from_frame(frame.assign(weight=random.lognormal(0, 0.5, len(rows))))
        options = setting.options | ({"sampling_weights": "weight"} if setting.sampling else {})
        spec, _ = specify(table, truth.spec.formula + setting.added, method=setting.method, **options)
        diagnosis = diagnose(assess(table, spec))
        found.update(diagnosis.warnings)
        found["any"] += bool(diagnosis.warnings)
        found["notes"] += not diagnosis.warnings and any(
            c.status == "note" for c in diagnosis.checks.values()
        )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SETTINGS))
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in options.names or SETTINGS:
        trials = max(round(options.trials * SETTINGS[name].effort), 1)
        found = alarms(SETTINGS[name], trials, options.seed)
        by_check = ", ".join(
            f"{check} {found[check]}" for check in (*CHECKS, "proportional_odds") if found[check]
        )
        print(
            f"{name:22}{found['any']:4} of {trials:4} ({found['any'] / trials:5.1%})  "
            f"notes only {found['notes']:3}  {by_check}",
            flush=True,
        )


if __name__ == "__main__":
    main()
