"""Seeded random expressions over a small table with missing cells."""

import numpy as np
import pandas as pd

from core.table.table import Table

ROWS = 40


def awkward_table():
    random = np.random.default_rng(3)

    def gappy(values):
        return pd.Series(values).mask(random.random(ROWS) < 0.15)

    return Table.from_frame(
        pd.DataFrame(
            {
                "a": gappy(random.integers(-3, 4, ROWS)),
                "b": gappy(
                    random.choice([0, 0.15, 0.25, 0.35, 0.5, 1, 1.5, 2.5, -2.5, 2.675, 8, 1000], ROWS)
                ),
                "c d": gappy(random.normal(0, 3, ROWS).round(2)),
                "big": random.integers(40_000, 2_000_000_000, ROWS),
                "g": gappy(random.choice(["p", "q", 'it\'s "r"'], ROWS)),
                "h": gappy(random.choice(["p", "s"], ROWS)),
                "ok": gappy(random.choice(["TRUE", "FALSE"], ROWS)),
            }
        )
    )


class Expressions:
    """Each is also R as it stands, given R's versions of the functions that work across a row."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def pick(self, *choices):
        return choices[self.random.integers(len(choices))]

    def filled(self, form, depth):
        """N is any number, E one that every language works out to the same bits, L a logical, T a text."""
        parts = {"N": self.number, "E": self.exact, "L": self.logical, "T": self.text}
        pieces = form.split("@")
        return pieces[0] + "".join(parts[piece[0]](depth - 1) + piece[1:] for piece in pieces[1:])

    def exact(self, depth):
        if depth <= 0:
            return self.pick("a", "b", "`c d`", "a", "b", "big", "0", "2", "0.5", "ok")
        forms = [f"(@E {symbol} @E)" for symbol in "+-*/"]
        forms += [f"{name}(@E)" for name in ("abs", "floor", "ceiling", "round", "sqrt", "-")]
        forms += [f"{name}(@E, @E, a)" for name in ("mean", "sum", "min", "max")]
        forms += [
            "round(b, 1)",
            "round(b, 2)",
            "round(big, -3)",
            "round(b * 25, -1)",
            "(a %% 2)",
            "(big %/% 7)",
        ]
        forms += [
            "ifelse(@L & ok, @E, @E)",
            "ifelse(a, @E, NA)",
            "(@L)",
            "@E",
            "(a - b - 1)",
            "(-a^2 * 2^-1)",
        ]
        return self.filled(self.pick(*forms), depth)

    def number(self, depth):
        forms = ["log(@E)", "log2(@E)", "log10(@E)", "exp(@E)", "(@E^@E)", "(@N * @N)", "(@N / @N)", "@E"]
        return self.filled(self.pick(*forms, "max(@N, b)") if depth > 0 else "@E", depth)

    def logical(self, depth):
        if depth <= 0:
            simple = ["ok", "a > 0", "1 <= b", "a == -1", 'g != "q"', "g == h", "a %in% c(1, -2)", "is.na(g)"]
            return self.pick(*simple, "g %in% c('p', 'it\\'s \"r\"')", "b < a")
        forms = [f"(@E {symbol} @E)" for symbol in ("<", "<=", ">", ">=", "==", "!=")]
        forms += ["@L & @L", "@L | @L", "(@L | @L) & @L", "(!@L)", "(@E & @L)", "(@L | NA)", "is.na(@N)"]
        forms += ["(@E) %in% c(0, 1)", "@T == @T", "paste(@T) %in% c('p', 'NA')", "ifelse(b > 1, @L, TRUE)"]
        return self.filled(self.pick(*forms), depth)

    def text(self, depth):
        if depth <= 0:
            return self.pick("g", "h")
        forms = ["paste(@T, a)", "paste(@L, @T, sep = '-')", "paste0(b, '{x}')", "ifelse(@L | ok, @T, 'z')"]
        return self.filled(self.pick(*forms, "ifelse(a > b, NA, @T)", "@T"), depth)

    def any(self):
        return self.pick(self.number, self.exact, self.logical, self.text)(self.random.integers(1, 4))
