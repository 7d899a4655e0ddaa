"""One study, in the many forms of file that exported code must read."""

import json
import zipfile
from functools import cache

import numpy as np
import pandas as pd

from tests.support import simulated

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
