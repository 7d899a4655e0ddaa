"""Analyses that between them use everything that code must repeat."""

import json
import shutil
import zipfile
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import pandas as pd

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
from tests.support import DATA, simulated

ROWS = 240
AWKWARD = ["=1+1", "<b>x</b>", "a\"b'c", "back`tick\\", "100% {x} {}", "if", "data", "C", "np", "Größe"]
AWKWARD += ["probability", "select", "1", "T", "event", "print(1/0)", "'); DROP TABLE data; --"]


@cache
def study():
    random, frame = np.random.default_rng(5), simulated(5, ROWS)
    frame = frame.assign(
        h=random.choice(["u", "v"], ROWS),
        code=random.choice([1, 2, 100000], ROWS),
        positive=random.gamma(4, size=ROWS).round(2),
        gappy=np.where(random.random(ROWS) < 0.1, np.nan, random.normal(size=ROWS).round(1)),
        town=random.choice(
            ["Ayr", "Bath", "Cork", "Deal", "Ely", None], ROWS, p=[0.4, 0.3, 0.1, 0.03, 0.03, 0.14]
        ),
        count=random.integers(0, 5, ROWS),
        share=random.uniform(50, 400, ROWS).round(1),
        site=random.integers(1, 31, ROWS),
        trials=random.integers(1, 9, ROWS),
        side=random.choice(["train", "test", None], ROWS, p=[0.7, 0.25, 0.05]),
        start=pd.Timestamp("2019-11-20") + pd.to_timedelta(random.integers(0, 130, ROWS), "D"),
        end=pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 10**8, ROWS), "s"),
        year=random.integers(1995, 2021, ROWS),
        income=random.integers(20_000, 150_000, ROWS),
        answer=np.where(frame.y, "ill", "well"),
        grade=pd.cut(
            frame.a + random.logistic(size=ROWS), [-99, -1, 1, 99], labels=["low", "medium", "high"]
        ),
        double=2 * frame.a,
        sure=frame.y * (random.random(ROWS) < 0.2),
    )
    frame["events"] = random.binomial(frame.trials, 1 / (1 + np.exp(-frame.a)))
    frame["capped"] = frame.a.clip(-0.7).mask(frame.a.between(-0.4, 0.5), 0)
    frame["packed"] = frame.start.dt.strftime("%Y%m%d")
    frame.loc[frame.side == "test", "positive"] -= 2
    frame.loc[frame.index[frame.side == "test"][:2], ["g", "positive"]] = "unseen", 0
    frame.loc[[3, 50], "answer"] = None
    return frame


def plain(folder):
    study().to_csv(path := folder / "study.csv", index=False)
    return path


def written(name, text, encoding="utf-8"):
    def write(folder):
        (folder / name).write_bytes(text().encode(encoding))
        return folder / name

    return write


def form(name):
    """One of the reader's many forms of one small table."""

    def copy(folder):
        return shutil.copy(DATA / "forms" / name, folder)

    other_names = {"no_header.csv": "V6 ~ .", "repeated_names.csv": "relapse ~ ."}
    formula = other_names.get(name, "relapse ~ town + income + change + visits + seen")
    return Analysis(formula, {"method": "ridge", "penalty": 0.1}, RandomSplit(), file=copy)


def repeats():
    frame = study()[["y", "b", "g", "h"]]
    return frame.to_csv(index=False)


def european():
    return study()[["y", "a", "gappy", "h"]].replace("u", "süß").to_csv(index=False, sep=";", decimal=",")


def messy():
    frame = study()
    spellings = np.where(frame.h == "u", "Big  town ", "village")
    spellings[::7], spellings[5] = "VILLAGE", "n/a"
    cells = pd.DataFrame(
        {
            "y": frame.y,
            " paid ": [f"${v:,}" if v > 50_000 else f"(${v:,})" for v in frame.income],
            "": frame.gappy.astype(object)
            .fillna("?")
            .mask(frame.index == 9, "1.5x")
            .mask(frame.index == 11, 999),
            "kind": spellings,
            "when": frame.start.dt.strftime("%d/%m/%y").mask(
                frame.h == "u", frame.end.dt.strftime("%d %b %Y %H:%M")
            ),
        }
    )
    head, *rows = cells.to_csv(index=False).splitlines()
    rows = [row + "\n" * (at % 8 == 0) for at, row in enumerate(rows)]
    return "\n".join(["Survey of 2020", "", head, *rows[:99], head, *rows[99:], "", "Source: made up here\n"])


def ledger():
    frame = study()
    balance = [f"{abs(a) * 900:,.2f} {'CR' if a < 0 else 'DR'}" for a in frame.a]
    return frame[["y"]].assign(balance=balance, month=frame.end.dt.strftime("%b-%y")).to_csv(index=False)


def marks():
    frame = study()
    return pd.DataFrame(
        {
            "y": frame.y.astype(bool),
            "a": frame.gappy,
            "region": frame.g.map({"p": "NA", "q": "EU", "r": "US"}),
            "pain": frame.h.map({"u": "None", "v": "null"}),
            "zip": frame.code.map({1: "01", 2: "02", 100000: "10"}),
        }
    ).to_csv(index=False, na_rep="NA")


def awkward_names():
    random, frame = np.random.default_rng(2), study()[["y", "g"]]
    levels = dict(
        zip(["p", "q", "r", "unseen"], ["a\"b'c`\\", "=1+1 {0} %s", "two\nlines", "<b>x</b>"], strict=True)
    )
    frame = frame.assign(
        g=frame.g.map(levels), **{name: random.normal(size=ROWS).round(3) for name in AWKWARD}
    )
    return frame.replace("<b>x</b>", "=1+1 {0} %s").to_csv(index=False)


def typed():
    frame = study()[["y", "a", "gappy", "g", "code", "start", "end"]].rename(columns={"end": "stop"})
    return frame[frame.g != "unseen"]


def workbook(folder):
    with pd.ExcelWriter(path := folder / "book.xlsx") as book:
        pd.DataFrame({"Notes": ["none"]}).to_excel(book, sheet_name="About")
        typed().assign(ill=lambda f: f.y == 1).to_excel(
            book, sheet_name="It's {here}", index=False, startrow=2, startcol=1
        )
    return path


def merged(folder):
    from openpyxl import Workbook

    sheet = (book := Workbook()).active
    sheet.append(["ward", "dose", "y", "a"])
    for at, row in enumerate(study()[:120].itertuples()):
        sheet.append([] if at == 45 else [f"ward {at // 40}", at // 10 % 5 / 2, row.y, row.a])
    for column, size in (("A", 40), ("B", 10)):
        for top in range(2, 122, size):
            sheet.merge_cells(f"{column}{top}:{column}{top + size - 1}")
    book.save(path := folder / "merged.xlsx")
    return path


def open_document(folder):
    """As LibreOffice writes one: each cell has its value, and the text that its format shows."""

    def cell(value):
        if pd.isna(value):
            return "<table:table-cell/>"
        if isinstance(value, pd.Timestamp):
            kind, shown = f'"date" office:date-value="{value.isoformat()}"', f"{value:%d.%m.%y}"
        elif isinstance(value, str):
            kind, shown = '"string"', value
        else:
            kind, shown = f'"float" office:value="{value}"', f"{value:.1f}".replace(".", ",")
        return f"<table:table-cell office:value-type={kind}><text:p>{shown}</text:p></table:table-cell>"

    frame = typed()
    rows = [[None], *([None, *row] for row in [frame.columns, *frame.astype(object).to_numpy()])]
    cells = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    with zipfile.ZipFile(path := folder / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f'<?xml version="1.0" encoding="UTF-8"?><office:document-content {" ".join(spaces)}><office:body>'
            f'<office:spreadsheet><table:table table:name="Data">{cells}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def spss(folder):
    import pyreadstat

    frame = typed().fillna({"gappy": -9})
    labels = {"code": {1: "one", 2: "two", 100000: "many"}}
    pyreadstat.write_sav(
        frame, path := folder / "study.sav", variable_value_labels=labels, missing_ranges={"gappy": [-9]}
    )
    return path


def stata(folder):
    typed().astype({"g": "category"}).to_stata(path := folder / "study.dta", write_index=False)
    return path


def singles(folder):
    import pyreadstat

    frame = typed().assign(a=lambda f: f.a.round(1).astype("float32"))[["y", "a", "start"]]
    frame.to_stata(path := folder / "singles.dta", write_index=False, convert_dates={"start": "td"})
    path.write_bytes(path.read_bytes().replace(b"%td" + bytes(10), b"%tdnn/dd/CCYY"))
    assert pyreadstat.read_dta(path)[1].original_variable_types["start"] == "%tdnn/dd/CCYY"
    return path


def nested():
    rows = [
        {"y": row.y, "tags": [1], "home": {"town": row.h}, "ill": row.b > 3}
        | ({"a": row.a} if at % 9 else {})
        for at, row in enumerate(study().itertuples())
    ]
    return json.dumps({"count": len(rows), "results": rows})


def survey_export():
    head = 'Respondent ID,Do you cycle?,"How do you\ntravel?",,Age\n,Response,Bus,Train,Open-Ended Response\n'
    return head + "".join(
        f"{at},{'Yes' if row.y else 'No'},{'Bus' * (row.a > 0)},{'Train' * (row.h == 'u')},{row.b + 20}\n"
        for at, row in enumerate(study().itertuples(), 100)
    )


def births():
    zones = ["GMT+5:30", "GMT-4", "GMT+11"]
    return "y,born,sent\n" + "".join(
        f"{row.y},3/15/{25 + at % 60},{row.end:%Y/%m/%d} 1:07:29 PM {zones[at % 3]}\n"
        for at, row in enumerate(study().itertuples())
    )


def from_1904(folder):
    options = {"options": {"date_1904": True}}
    with pd.ExcelWriter(path := folder / "mac.xlsx", "xlsxwriter", engine_kwargs=options) as book:
        typed().assign(day=lambda f: 42_000 + f.index % 90).to_excel(book, index=False)
    return path


def parquet(folder):
    typed().to_parquet(path := folder / "study.parquet")
    return path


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


def _main(*columns):
    return tuple((Variable(column),) for column in columns)


SIDE = ColumnSplit("side")
FREQUENCY, SAMPLING, TRIALS = {"weights": "count"}, {"sampling_weights": "share"}, {"trials": "trials"}
TYPED = "y ~ a + gappy + g + factor(code) + start + stop"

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
    "awkward names": Analysis("y ~ .", file=written('it\'s "a" `b` \\ {x}%\n.csv', awkward_names)),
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
