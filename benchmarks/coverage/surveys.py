"""Do intervals cover, and tests keep their size, in a stratified cluster survey?

Strata and clusters each shift the log-odds, and events and one level are oversampled.

    python -m benchmarks.coverage.surveys [--samples 1000]
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from core.evaluate.assessment import assess
from core.evaluate.calibration import Calibration
from core.evaluate.scores import Scores
from core.explore.baseline import characteristic
from core.explore.view import View
from core.infer.marginal_effects import marginal_effects
from core.infer.terms import term_tests
from core.model.fitted import Model
from core.model.fitting import divide, fit_model
from core.model.specifying import specify
from core.model.uncertainty.significance import coefficients_of
from core.model.uncertainty.wald import f_test, wald_distance
from core.table.split import RandomSplit
from core.table.table import Table

# Strata, clusters in each, and people screened in a cluster.
DESIGNS = ((15, 2, 200), (8, 6, 120), (50, 2, 60))
FORMULA = "y ~ a + g + null"


def drawn(random: np.random.Generator, strata: int, clusters: int, people: int) -> Table:
    cluster = np.arange(strata * clusters).repeat(people)
    stratum, size = cluster // clusters, len(cluster)

    def shared(spread: float) -> np.ndarray:
        return random.normal(0, spread, strata * clusters)[cluster]

    region = np.linspace(-0.6, 0.6, strata)[stratum]
    a, g = random.normal(size=size) + shared(0.3) + region, random.random(size) < expit(shared(0.4) - 0.5)
    y = random.random(size) < expit(-1.2 + (0.8 + shared(0.15)) * a + 0.5 * g + region + shared(0.3))
    chance = 0.3 * np.where(y, 1.6, 1) * np.where(g, 1.5, 1) * (1 + region / 2)
    columns = {"y": y * 1, "a": a, "g": g * 1, "weight": 1 / chance, "stratum": stratum}
    unrelated = {"null": random.choice(list("pqrst"), size), "noise": random.normal(size=size) + shared(0.2)}
    frame = pd.DataFrame(columns | unrelated | {"psu": cluster % clusters})
    return Table.from_frame(frame[random.random(size) < chance])


def fitted(table: Table, subset: str = "") -> Model:
    options = {"sampling_weights": "weight", "cluster": "psu", "strata": "stratum"}
    spec = specify(table, FORMULA, subset=[subset] if subset else [], **options)[0]  # type: ignore[arg-type]
    return fit_model(table, spec, divide(table, spec, None)[0])


def intervals(table: Table, frozen: Model, seed: int) -> dict[str, tuple[float, float, float]]:
    """Estimates with their limits. Performance is that of a `frozen` model, so that it has a true value."""
    model, found = fitted(table), {}
    split = assess(table, model.spec, RandomSplit(seed=seed))
    for name, one in (("", model), (", domain", fitted(table, "noise>0.5")), (", training", split.model)):
        for row in one.coefficients.head(3).itertuples():
            found[f"{row.term}{name}"] = (
                row.estimate,
                row.ci_low,
                row.ci_high,
            )
    for margin in marginal_effects(model)[:2]:
        found[f"average effect of {margin.name}"] = margin.estimate, margin.low, margin.high
    for name, cases in (("", model.cases), (", test", split.held_out)):
        assert cases is not None
        scores = Scores.of(replace(frozen, table=table), cases, "test")
        rates, calibration = scores.rate_intervals(0.3), Calibration(scores)
        figures = {"AUC": scores.auc, "calibration slope": calibration.slope}
        figures |= {rate: rates[rate] for rate in ("sensitivity", "specificity", "accuracy")}
        found |= {f"{key}{name}": (one.value, one.low, one.high) for key, one in figures.items()}
    return found


def null_p_values(table: Table) -> dict[str, float]:
    model = fitted(table)
    term, view = model.spec.terms[-1], View(table, "y", model.cases.unweighted(), "")
    plain, rows = replace(model.estimate, hotelling=False), coefficients_of(model, [term])
    return {
        "term of 4 df": term_tests(model).tests[term].p,
        "the same, unadjusted": f_test(plain, wald_distance(rows, plain), 4, 4)[1],
        "baseline, Rao-Scott": characteristic(view, "null").p,
        "baseline, t": characteristic(view, "noise").p,
        "baseline, Wilcoxon": characteristic(view, "noise", medians=True).p,
    }


def rates(design: tuple[int, int, int], samples: int) -> dict[str, float]:
    random = np.random.default_rng(design)
    population = drawn(random, design[0], 60_000 // design[0], 12)
    frozen = fitted(population)
    truth = {name: found[0] for name, found in intervals(population, frozen, 0).items()}
    records = []
    for seed in range(samples):
        table = drawn(random, *design)
        covered = {
            f"Covers: {name}": low <= truth[name if "domain" in name else name.partition(",")[0]] <= high
            for name, (_, low, high) in intervals(table, frozen, seed).items()
        }
        records.append(covered | {f"Rejects: {name}": p < 0.05 for name, p in null_p_values(table).items()})
    return dict(pd.DataFrame(records).mean())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    count = parser.parse_args().samples
    table = pd.DataFrame({f"{one[0]} × {one[1]}": rates(one, count) for one in DESIGNS})
    print((100 * table).round(1).to_string())
