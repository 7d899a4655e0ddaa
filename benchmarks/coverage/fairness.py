"""Do the intervals of the ratios and gaps between subgroups cover, in small subgroups too?

A fixed model scores a minority that has higher scores than the rest, and for which it is miscalibrated.

    python -m benchmarks.coverage.fairness [--samples 400]
"""

import argparse

import numpy as np
import pandas as pd
from scipy.special import expit

from core.evaluate.fairness import ERRORS, SHARES, fairness
from core.evaluate.scores import Scores
from core.table.cases import Weighting, cases_of
from core.table.table import Table

from .groups import Random, alike

FIGURES = [*(f"{key}_ratio" for key in SHARES), *(f"{key}_gap" for key in ERRORS)]
DESIGNS = ("plain", "weights", "clusters", "whole clusters", "survey", "prevalence")
SIZES = ((200, 15), (200, 50), (1000, 250))  # rows, and about how many of them are the minority's
POPULATION = 600_000  # rows, whose figures stand for the truth
CLUSTER = 5


def population(random: Random, rows: int, share: float, design: str) -> pd.DataFrame:
    cluster = np.arange(rows) // CLUSTER
    clustered = "clusters" in design or design == "survey"
    minority = (random.random(rows) < share)[cluster if design == "whole clusters" else slice(None)]
    stratum = cluster % 4
    x = (
        alike(random, cluster, 0.5 * clustered)
        + 0.5 * minority
        + (design == "survey") * 0.4 * (stratum - 1.5)
    )
    linear = x - (3.2 if design == "prevalence" else 1)
    chance = expit(linear - 0.4 * minority + 0.8 * alike(random, cluster, clustered))
    event = (random.random(rows) < chance).astype(int)
    # The weights tell of the score and of the outcome, so that ignoring them gives other figures.
    weight = random.lognormal(0, 0.4, rows) * (1 + (x > 0) + event) * (1 + stratum * (design == "survey"))
    columns = {"minority": minority, "p": expit(linear), "y": event, "w": weight}
    return pd.DataFrame(columns | {"cluster": cluster, "stratum": stratum})


def figures(frame: pd.DataFrame, design: str, prevalence: float | None = None) -> dict[str, float]:
    table = Table.from_frame(frame)
    weighting = Weighting("sampling", "w") if design in ("weights", "survey") else None
    cluster = "cluster" if "clusters" in design or design == "survey" else None
    cases = cases_of(table, "y", ("0", "1"), weighting)
    cases = cases.under(table, weighting, cluster, "stratum" if design == "survey" else None)
    members = {"few": np.flatnonzero(frame["minority"]), "rest": np.flatnonzero(~frame["minority"])}
    scores = Scores(cases, frame["p"].to_numpy(), prevalence=prevalence)
    return fairness(scores, members, "rest", 0.08 if design == "prevalence" else 0.35)["few"]


def coverage(samples: int, design: str, rows: int, few: int) -> dict[str, float]:
    """Among the samples that have an interval."""
    random = np.random.default_rng(1)
    everyone = population(random, POPULATION, few / rows, design)
    truth, classes = figures(everyone, design), [part for _, part in everyone.groupby("y")]

    def sample() -> dict[str, float]:
        if design != "prevalence":
            return figures(population(random, rows, few / rows, design), design)
        drawn = (part.iloc[random.integers(len(part), size=rows // 2)] for part in classes)
        return figures(pd.concat(drawn, ignore_index=True), design, everyone["y"].mean())

    found = pd.DataFrame([sample() for _ in range(samples)])
    limits = {key: found[[f"{key}_low", f"{key}_high"]].dropna().to_numpy().T for key in FIGURES}
    return {key: np.mean((low <= truth[key]) & (truth[key] <= high)) for key, (low, high) in limits.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=400)
    samples = parser.parse_args().samples
    found = {(design, *size): coverage(samples, design, *size) for design in DESIGNS for size in SIZES}
    print((100 * pd.DataFrame(found).T).round(1).to_string())


if __name__ == "__main__":
    main()
