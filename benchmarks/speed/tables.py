"""Simulated tables."""

import numpy as np
import pandas as pd
from scipy.special import expit


def numeric(rows: int, predictors: int = 20, seed: int = 0) -> pd.DataFrame:
    """Correlated normal predictors, of which every other one matters, and a 0/1 outcome `y`."""
    random = np.random.default_rng(seed)
    shared, log_odds, columns = random.normal(size=rows), np.full(rows, -0.5), {}
    for at in range(predictors):
        values = columns[f"x{at + 1}"] = random.normal(size=rows) + 0.5 * shared
        log_odds += (0.5, 0, -0.3, 0)[at % 4] * values
    return pd.DataFrame(columns | {"y": (random.random(rows) < expit(log_odds)).astype(int)})


def with_factors(rows: int) -> pd.DataFrame:
    """Half of the predictors cut into ten levels."""
    frame = numeric(rows)
    levels = list("abcdefghij")
    return frame.assign(
        **{name: pd.qcut(frame[name], 10, levels).cat.as_unordered() for name in frame.columns[10:20]}
    )


def export(rows: int, seed: int = 0) -> pd.DataFrame:
    """As a customer database gives it: a text ID, dates, words, counts and amounts, with some blanks."""
    random = np.random.default_rng(seed)

    def one_of(*words: str) -> pd.Series:
        return pd.Series(words).take(random.integers(len(words), size=rows)).reset_index(drop=True)

    def days(start: str, span: int) -> pd.Series:
        return one_of(*pd.date_range(start, periods=span).strftime("%Y-%m-%d"))

    def with_blanks(values: pd.Series, share: float) -> pd.Series:
        return values.mask(random.random(rows) < share)

    columns = {
        "customer_id": [f"CUS-{number:08X}" for number in random.choice(2**32, rows, replace=False)],
        "signed_up": days("2015-01-01", 3_650),
        "last_order": with_blanks(days("2023-01-01", 730), 0.1),
        "region": one_of("North", "South", "East", "West", "Central"),
        "city": one_of(*(f"Town {number}" for number in range(300))),
        "plan": one_of("Basic", "Standard", "Premium"),
        "payment": one_of("Credit card", "Bank transfer", "Direct debit", "Invoice"),
        "channel": with_blanks(one_of("web", "phone", "shop", "partner"), 0.05),
        "paperless": one_of("Yes", "No"),
        "newsletter": one_of("TRUE", "FALSE"),
        "age": with_blanks(pd.Series(random.integers(18, 90, rows), dtype="Int64"), 0.03),
        "months": random.integers(0, 120, rows),
        "orders": random.poisson(12, rows),
        "complaints": random.poisson(0.3, rows),
        "income": with_blanks(pd.Series(random.integers(12_000, 250_000, rows), dtype="Int64"), 0.08),
        "monthly_fee": random.uniform(10, 120, rows).round(2),
        "total_spent": random.lognormal(7, 1, rows).round(2),
        "discount": random.choice([0, 0.05, 0.1, 0.25], rows),
        "satisfaction": with_blanks(pd.Series(random.uniform(1, 10, rows).round(1)), 0.2),
        "churned": one_of("Yes", "No", "No", "No"),
    }
    return pd.DataFrame(columns)
