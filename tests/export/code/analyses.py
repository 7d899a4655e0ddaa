"""Analyses that between them use everything that code must repeat."""

import os
import shutil
from dataclasses import dataclass, field, replace

from core import read_table
from core.design.terms import PartName, Variable
from core.evaluate.assessment import assess
from core.model.search_spec import Search
from core.model.specifying import specify
from core.prepare.bins import CutAt, QuantileBins
from core.prepare.columns import ChangeKind, MarkMissing, Rename
from core.prepare.conditions import DropDuplicates, KeepRows, MakeOutcome
from core.prepare.dates import DatePart, ElapsedDays
from core.prepare.fills import FillLevel, FillMedian
from core.prepare.levels import MergeLevels, OrderLevels, PoolRare
from core.prepare.replay import prepared
from core.table.reading import ColumnOptions, ReadOptions
from core.table.split import ColumnSplit, DateSplit, GroupSplit, RandomSplit
from core.table.subset import Condition
from tests.export.code.study_files import (
    awkward_names,
    births,
    european,
    from_1904,
    ledger,
    marks,
    merged,
    messy,
    nested,
    open_document,
    parquet,
    plain,
    repeats,
    singles,
    spss,
    stata,
    study,
    survey_export,
    typed,
    workbook,
    written,
)
from tests.support import DATA


@dataclass
class Analysis:
    formula: str
    options: dict = field(default_factory=dict)
    split: object = None
    steps: tuple = ()
    file: object = plain
    reading: ReadOptions | None = None
    changes: dict = field(default_factory=dict)  # to the spec

    def run(self, folder):
        source = read_table(self.file(folder), self.reading)
        table = prepared(source, self.steps)
        spec = replace(specify(table, self.formula, **self.options)[0], **self.changes)
        return source, assess(table, spec, self.split)


def fit(formula, **options):
    return Analysis(formula, options)


def form(name):
    """One of the reader's many forms of one small table."""

    def copy(folder):
        return shutil.copy(DATA / "forms" / name, folder)

    other_names = {"no_header.csv": "V6 ~ .", "repeated_names.csv": "relapse ~ ."}
    formula = other_names.get(name, "relapse ~ town + income + change + visits + seen")
    return Analysis(formula, {"method": "ridge", "penalty": 0.1}, RandomSplit(), file=copy)


def _main(*columns):
    return tuple((Variable(column),) for column in columns)


SIDE = ColumnSplit("side")
FREQUENCY, SAMPLING, TRIALS = {"weights": "count"}, {"sampling_weights": "share"}, {"trials": "trials"}
TYPED = "y ~ a + gappy + g + factor(code) + start + stop"

AWKWARD_FILE = "it's `b` {x}%.csv" if os.name == "nt" else 'it\'s "a" `b` \\ {x}%\n.csv'
ANALYSES = {
    "plain": fit("y ~ a + b"),
    "no predictor": fit("y ~ 1"),
    "factors": Analysis(
        "answer ~ a * g + factor(code) + town", {"event": "ill", "reference": {"g": "q"}}, SIDE
    ),
    "factor and number": fit("y ~ factor(code) + a:code + h", categorical="b", subset="b<5"),
    "no main effects": Analysis("y ~ h:g + a:h", split=SIDE),
    "curves": Analysis(
        "y ~ ns(a, 4) * h + poly(b, 3) + log(positive) + I(gappy^2) + sqrt(share)", split=SIDE
    ),
    "weighted curves": fit("y ~ ns(a, 2) + poly(b, 2) + I(share^-0.5)", **FREQUENCY),
    "tied knots": fit("y ~ ns(capped, 5) + ns(a, 1)"),
    "tied knots, weighted": fit("y ~ ns(capped, 5) * h + ns(end, 2)", **FREQUENCY),
    "curve of trials": Analysis("events ~ ns(a, 3)", TRIALS, RandomSplit()),
    "aliased": fit("y ~ a + double + h", subset="h=u"),
    "large numbers": fit("y ~ year + I(year^2) + income + end"),
    "subset": fit(
        "y ~ a", subset=["g!=r", "start>=2019-12-15", "b<=5"], exclude_rows=[2, 7, 8], confidence=0.9
    ),
    "random split": Analysis("y ~ a + gappy", split=RandomSplit()),
    "random split of counts": Analysis("y ~ a + gappy", FREQUENCY, RandomSplit()),
    "random split of trials": Analysis("events ~ a + gappy", TRIALS, RandomSplit()),
    "date split": Analysis("y ~ a", split=DateSplit("start", "2020-02-29")),
    "date split by text": Analysis(
        "y ~ a", split=DateSplit("start", "2020-02-29"), steps=(ChangeKind("start", "categorical"),)
    ),
    "split with weights of 0": Analysis("y ~ a", {"weights": "count"}, split=SIDE),
    "group split": Analysis("y ~ a", split=GroupSplit("town")),
    "profile": fit("y ~ a + h", ci="profile"),
    "prevalence": fit("y ~ a + h", prevalence=0.05, **FREQUENCY),
    "prevalence, profile": fit("events ~ a", prevalence=0.05, ci="profile", **TRIALS),
    "HC0": fit("y ~ a + h", se="HC0"),
    "HC1 of counts": fit("y ~ a + h", se="HC1", **FREQUENCY),
    "HC3 of trials": fit("events ~ a + h", se="HC3", **TRIALS),
    "clusters": fit("y ~ a + h", cluster="town"),
    "many clusters": fit("y ~ a + h", cluster="start"),
    "few clusters, counts": fit("y ~ a + h", cluster="site", **FREQUENCY),
    "few clusters, probit": fit("events ~ a + h", method="probit", cluster="site", **TRIALS),
    "few clusters, a coefficient each": fit(
        "y ~ a + factor(site)", method="linear", cluster="site", subset="site<8"
    ),
    "few clusters, ordinal counts": fit("grade ~ a + h", method="ordinal", cluster="site", **FREQUENCY),
    "linear, one outcome": fit("y ~ a + sure + h", method="linear", **FREQUENCY),
    "linear, one weighted outcome": fit("y ~ a + sure * h", method="linear", se="HC3", **SAMPLING),
    "groups in a random split": Analysis("events ~ a + h", {"cluster": "site", **TRIALS}, RandomSplit()),
    "groups from the split, linear": Analysis("y ~ a + h", {"method": "linear"}, GroupSplit("site")),
    "groups from the split, profile": Analysis("y ~ a + h", {"ci": "profile"}, GroupSplit("town")),
    "groups from the split, Firth": Analysis("y ~ a + h", {"method": "firth"}, GroupSplit("site")),
    "groups as a factor": Analysis("y ~ a + g", changes={"group_column": "g"}),
    "sampling": fit("y ~ a + h", **SAMPLING),
    "sampling, clusters": fit("y ~ a + gappy", cluster="site", **SAMPLING),
    "survey": fit("y ~ a + gappy + h", cluster="site", strata="h", **SAMPLING),
    "survey, lonely strata, filtered": Analysis(
        "y ~ a + h",
        {"cluster": "h", "strata": "region", "subset": "b>1", **SAMPLING},
        RandomSplit(),
        (KeepRows(Condition("gappy", ">", ("-1",))), Rename("start", "region")),
    ),
    "survey, linear": fit("y ~ a + h", method="linear", strata="town", **SAMPLING),
    "survey, probit": fit("y ~ a + gappy", method="probit", cluster="site", strata="year", **SAMPLING),
    "survey, ordinal": fit(
        "grade ~ a", method="ordinal", cluster="site", strata="g", subset="b>2", **SAMPLING
    ),
    "survey, multinomial": fit("grade ~ gappy", method="multinomial", strata="g", **SAMPLING),
    "sampling, HC3": fit("y ~ a + h", se="HC3", **SAMPLING),
    "linear": fit("y ~ a + h", method="linear", **FREQUENCY),
    "linear, textbook": fit("y ~ a + h", method="linear", se="model", **FREQUENCY),
    "linear, a row alone": fit("y ~ a + town", method="linear", subset="site<8"),
    "linear, a weighted row alone": fit(
        "y ~ a + town", method="linear", subset="site<8", se="HC3", **SAMPLING
    ),
    "two classes of three": Analysis("grade ~ a", {"subset": "grade!=medium"}, RandomSplit()),
    "linear, HC3": fit("y ~ a + h", method="linear", se="HC3", **SAMPLING),
    "linear, sampling": fit("y ~ a + h", method="linear", **SAMPLING),
    "probit": fit("y ~ a + h + income", method="probit"),
    "probit, profile": fit("y ~ a", method="probit", ci="profile", **FREQUENCY),
    "probit, HC3": fit("events ~ a + h", method="probit", se="HC3", **TRIALS),
    "probit, sampling": fit("y ~ a + h", method="probit", cluster="site", **SAMPLING),
    "firth, no predictor": fit("y ~ 1", method="firth"),
    "separated": fit("y ~ a + sure"),
    "separated, a level of one row": Analysis(
        "answer ~ a * town", {"event": "ill"}, DateSplit("end", "2022-06-01")
    ),
    "firth of trials": fit("events ~ income + h", method="firth", prevalence=0.2, **TRIALS),
    "ridge": fit("y ~ a * h + income", method="ridge", **SAMPLING),
    "lasso": fit("y ~ a + b + town + gappy", method="lasso", penalty=0.02, prevalence=0.1),
    "lasso of one column": fit("events ~ a", method="lasso", penalty=0.05, **TRIALS),
    "multinomial": fit("grade ~ a * h + gappy", method="multinomial", se="HC1", **FREQUENCY),
    "multinomial, profile": fit("grade ~ a", method="multinomial", ci="profile"),
    "multinomial, large numbers": fit(
        "grade ~ year + income + ns(a, 3)", method="multinomial", cluster="site"
    ),
    "multinomial, sampling": fit("grade ~ a + income", method="multinomial", cluster="site", **SAMPLING),
    "multinomial, a year and its square": fit("grade ~ year + I(year^2)", method="multinomial", **FREQUENCY),
    "multinomial, no predictor": fit("grade ~ 1", method="multinomial"),
    "ordinal": Analysis("grade ~ a + g + gappy", {"method": "ordinal", "cluster": "site"}, SIDE),
    "ordinal, profile": fit("grade ~ year", method="ordinal", ci="profile", **FREQUENCY),
    "ordinal, large numbers": fit("grade ~ year + income", method="ordinal"),
    "ordinal, curve": fit("grade ~ ns(a, 3) + share", method="ordinal", se="HC0"),
    "ordinal, sampling": fit("grade ~ a + h", method="ordinal", **SAMPLING),
    "ordinal, a year and its square": fit("grade ~ year + I(year^2)", method="ordinal", se="HC1"),
    "ordinal, no predictor": fit("grade ~ 1", method="ordinal"),
    "ridge, no predictor": fit("y ~ 1", method="ridge", penalty=0.1, prevalence=0.1, **FREQUENCY),
    "lasso, a constant": fit("events ~ h", method="lasso", penalty=0.1, subset="h=u", **TRIALS),
    "by hand": Analysis(
        "y ~ a + h + gappy",
        changes={
            "method": "published",
            "coefficients": (
                ((), -0.5),
                ((PartName(Variable("a")),), 1.25),
                ((PartName(Variable("h"), "v"),), -2.0),
            ),
        },
    ),
    "by hand, prevalence": Analysis(
        "y ~ a",
        changes={
            "method": "published",
            "coefficients": (((), -3.0), ((PartName(Variable("a")),), 1.0)),
            "prevalence": 0.05,
        },
    ),
    "searched": Analysis(
        "y ~ a", changes={"search": Search(_main("a", "b"), "backward", "aic", chosen=_main("a"))}
    ),
    "fixed steps": Analysis(
        "high ~ band + town + size + month + yr + stay + since + day + digits",
        steps=(
            KeepRows(Condition("g", "!=", ("unseen",))),
            Rename("b", "size"),
            MarkMissing("size", ("1", "8")),
            MarkMissing("town", ("Ely",)),
            MergeLevels("town", ("Cork", "Deal"), "else\nwhere"),
            OrderLevels("town", ("Bath",)),
            CutAt("gappy", "band", (-0.5, 0.3)),
            MakeOutcome(Condition("a", ">", ("0.1",)), "high"),
            DatePart("start", "month", "month"),
            DatePart("end", "yr", "year"),
            ElapsedDays("end", "stay", "start"),
            ElapsedDays("start", "since", since="2019-06-01"),
            ChangeKind("packed", "date", "%Y%m%d"),
            KeepRows(Condition("packed", "<", ("2020-03-20",))),
            Rename("year", "day"),
            MergeLevels("code", ("1",), "7", "digits"),
            ChangeKind("digits", "numeric"),
        ),
    ),
    "levels from numbers and dates": Analysis(
        "y ~ code + start + trials",
        steps=(
            MergeLevels("code", ("1", "2"), "few"),
            ChangeKind("trials", "categorical"),
            KeepRows(Condition("start", "!=", ("2019-12-01", "2020-01-05"))),
            ChangeKind("start", "categorical"),
            ChangeKind("start", "date"),
            ChangeKind("start", "numeric"),
        ),
    ),
    "learnt steps": Analysis(
        "answer ~ gappy + pooled + quarter",
        {"event": "ill"},
        RandomSplit(),
        (
            FillMedian("gappy"),
            FillLevel("town"),
            PoolRare("town", "pooled", 0.08),
            QuantileBins("b", "quarter"),
        ),
    ),
    "learnt with weights": Analysis(
        "y ~ filled + a",
        {"subset": "third!=Q1", **FREQUENCY},
        steps=(FillMedian("gappy", "filled"), QuantileBins("share", "third", 3)),
    ),
    "repeats": Analysis(
        "y ~ b", split=RandomSplit(), steps=(DropDuplicates(),), file=written("a.csv", repeats)
    ),
    "european": Analysis("y ~ a + gappy + h", file=written("é.csv", european, "cp1252")),
    "byte order mark": Analysis("y ~ b + h", file=written("bom.csv", repeats, "utf-8-sig")),
    "utf-16": Analysis(
        "y ~ a + h", file=written("wide.txt", lambda: european().replace(";", "\t"), "utf-16")
    ),
    "spaces, no names": Analysis(
        "V1 ~ V2 + V4", file=written("raw", lambda: repeats().split("\n", 1)[1].replace(",", "  "))
    ),
    "row names": Analysis("y ~ a + g", split=RandomSplit(), file=written("r.csv", lambda: typed().to_csv())),
    "messy": Analysis(
        "y ~ paid + V3 + kind + when",
        split=RandomSplit(),
        file=written("messy.csv", messy),
        reading=ReadOptions(missing=("999",), columns=(ColumnOptions("V3", corrections=(("1.5x", "1.5"),)),)),
    ),
    "marks of missing": Analysis(
        "y ~ a + region + pain + zip",
        file=written("marks.csv", marks),
        reading=ReadOptions(not_missing=("NA",), missing=("NA ",)),
    ),
    "awkward names": Analysis("y ~ .", file=written(AWKWARD_FILE, awkward_names)),
    "awkward names in a matrix": Analysis(
        "y ~ . + `new 'one'`",
        {"method": "ridge", "penalty": 0.1},
        steps=(
            CutAt("if", "new 'one'", (0.0,)),
            Rename("C", "x\nstop('run')"),
            MergeLevels("g", ("two lines",), '"\n'),
        ),
        file=written("names.csv", awkward_names),
    ),
    "workbook": Analysis(TYPED.replace("y ~", "ill ~"), split=RandomSplit(), file=workbook),
    "merged cells": Analysis(
        "y ~ x + site", file=lambda folder: shutil.copy(DATA / "faults" / "merged.xlsx", folder)
    ),
    "merged cells over a gap": Analysis("y ~ a + ward + dose", split=RandomSplit(), file=merged),
    "open document": Analysis("y ~ a + gappy + g + factor(code)", split=RandomSplit(), file=open_document),
    "spss": Analysis(TYPED, split=RandomSplit(), file=spss),
    "stata": Analysis(TYPED, file=stata),
    "parquet": Analysis(TYPED, split=RandomSplit(), file=parquet),
}
ANALYSES["credits and months"] = Analysis(
    "y ~ balance + month",
    file=written("ledger.csv", ledger),
    reading=ReadOptions(columns=(ColumnOptions("balance", "numeric"), ColumnOptions("month", "date"))),
)
ANALYSES["R's own classes"] = Analysis(
    "ill ~ grade + at + town + z + trust",
    {"method": "ridge", "penalty": 0.1},
    file=lambda folder: shutil.copy(DATA / "odd.RData", folder),
    reading=ReadOptions(sheet="odd"),
)
ANALYSES["single precision and a Stata date"] = Analysis("y ~ a + start", {"subset": "a>=0.7"}, file=singles)
ANALYSES["an impossible date"] = Analysis(
    "y ~ age + seen", file=lambda folder: shutil.copy(DATA / "faults" / "sav_mistyped_year.sav", folder)
)
ANALYSES["SPSS portable"] = Analysis(
    "Y ~ AGE + SEX", file=lambda folder: shutil.copy(DATA / "faults" / "spss_portable.por", folder)
)
ANALYSES["nested records"] = Analysis("y ~ a + home.town + ill", file=written("nested.json", nested))
ANALYSES["a very long cell"] = Analysis(
    "y ~ a + h",
    file=written("long.csv", lambda: study()[["y", "a", "h"]].replace("u", "u" * 2500).to_csv(index=False)),
)
ANALYSES["survey export"] = Analysis(
    "`Do you cycle?` ~ Bus + Train + Age", split=RandomSplit(), file=written("survey.csv", survey_export)
)
ANALYSES["tick box of ones"] = Analysis(
    "y ~ a + sure",
    {"method": "ridge", "penalty": 0.1},
    file=written(
        "ones.csv", lambda: study()[["y", "a", "sure"]].replace({"sure": {0: None}}).to_csv(index=False)
    ),
    reading=ReadOptions().with_column("sure", tick_box=True),
)
ANALYSES["births and zones"] = Analysis("y ~ born + sent", file=written("births.csv", births))
ANALYSES["days from 1904"] = Analysis(
    "y ~ start + day", file=from_1904, reading=ReadOptions().with_column("day", read_as="date")
)
FORMS = sorted(file.name for file in (DATA / "forms").glob("[!.]*"))
ANALYSES |= {name: form(name) for name in FORMS}
