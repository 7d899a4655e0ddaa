"""Writes one small invented table in every form that the reader takes, into forms/.

Run it by hand. It also needs xlwt, and R with haven for the files that R writes.
"""

import bz2
import datetime
import gzip
import lzma
import subprocess
import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import xlsxwriter
import xlwt

FOLDER = Path(__file__).parent / "forms"
ROWS = 24
UNITS = ["", "(EUR)", "kg", "", "", ""]

random = np.random.default_rng(7)
clean = pd.DataFrame(
    {
        "town": random.choice(["Zürich", "São Paulo", "None"], ROWS),
        "income": random.uniform(600, 9000, ROWS).round(2),
        "change": random.normal(0, 4, ROWS).round(1),
        "visits": random.integers(0, 9, ROWS).astype(float),
        "seen": pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 365, ROWS), "D"),
        "relapse": random.choice(["yes", "no"], ROWS),
    }
)
GAPS = [3, 6, 9, 12, 15, 18]
clean.loc[GAPS, "visits"] = np.nan
NAMES = list(clean.columns)


def cells(**spellings):
    usual = {"visits": lambda v: "" if np.isnan(v) else f"{v:.0f}", "seen": lambda d: f"{d:%Y-%m-%d}"}
    spell = usual | spellings
    return [[spell.get(name, str)(row[name]) for name in NAMES] for _, row in clean.iterrows()]


def text(name, rows=None, head=(NAMES,), foot=(), separator=",", end="\n", encoding="utf-8", quote=""):
    def field(cell):
        return f"{quote or chr(34)}{cell}{quote or chr(34)}" if quote or separator in cell else cell

    lines = [
        row if isinstance(row, str) else separator.join(map(field, row))
        for row in (*head, *(rows or cells()), *foot)
    ]
    (FOLDER / name).write_bytes((end.join(lines) + end).encode(encoding))


def european(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


def text_files():
    text("clean.csv")
    text("tabs.txt", separator="\t")
    text("bars.dat", separator="|")
    text("spaces.data", cells(visits=lambda v: "NA" if np.isnan(v) else f"{v:.0f}"), separator=" ")
    text("sep_line.csv", head=["sep=;", NAMES], separator=";")
    text("quoted_crlf.csv", quote='"', end="\r\n")
    text("single_quotes_cr.csv", quote="'", end="\r")
    text("utf8_bom.csv", encoding="utf-8-sig")
    text("utf16.txt", separator="\t", encoding="utf-16", end="\r\n")
    text("windows1252.csv", encoding="cp1252")
    text("text_named.xls", separator="\t")
    text("decimal_commas.csv", cells(income=european, change=european), separator=";")
    text("thousands_spaces.csv", cells(income=lambda v: f"{v:,}".replace(",", "\xa0") + " €"))
    text("currency_percent.csv", cells(income=lambda v: f"${v:,.2f}", change=lambda v: f"{v}%"))
    text("accounting.csv", cells(change=lambda v: f"({-v})" if v < 0 else str(v)))
    for name, spelling in {
        "day_first": "%d/%m/%Y",
        "month_first": "%m/%d/%y",
        "dots": "%d.%m.%Y",
        "month_names": "%B %d, %Y",
        "stata": "%d%b%Y",
    }.items():
        text(f"dates_{name}.csv", cells(seen=lambda day, spelling=spelling: day.strftime(spelling)))
    text("title.csv", head=["Clinic visits, 2023", "", NAMES])
    text(
        "export_notes.csv",
        head=["# Exported: 2024-01-31", "Rows:,24", NAMES],
        foot=["", "Source: the clinic"],
    )
    text("second_header.csv", head=[[f"X{n}" for n in range(6)], NAMES])
    text("group_header.csv", head=[["Patient", "", "Measures", "", "", ""], NAMES])
    text("units_row.csv", head=[NAMES, UNITS])
    text("no_header.csv", head=[])
    text("repeated_names.csv", head=[["town", "x", "x", "x", "seen", "relapse"]])
    text("trailing_separators.csv", [[*row, ""] for row in cells()])
    gapped = [["", *row[:2], "", *row[2:]] for row in (NAMES, *cells())]
    text("empty_rows_and_columns.csv", [*gapped[:5], "", [""] * 8, *gapped[5:]], head=[])
    sums = [f"{clean[name].sum():.2f}" for name in NAMES[1:4]]
    text("totals.csv", foot=[["Total", *sums, "", ""]])
    text("totals_unlabelled.csv", foot=[["", *sums, "", ""]])
    text("joined_exports.csv", [*cells()[:10], NAMES, *cells()[10:]])
    marks = iter(["NA", "n/a", "#N/A", ".", "?", "#DIV/0!"])
    text("missing_marks.csv", cells(visits=lambda v: next(marks) if np.isnan(v) else f"{v:.0f}"))
    untidy = cells()
    for row in untidy[::5]:
        row[0], row[1] = f" {unicodedata.normalize('NFD', row[0])}  ", f" {row[1]} "
    for row, respell in zip(untidy, (str.upper, str.title, str.upper), strict=False):
        row[5] = respell(row[5])
    text("spaces_accents_case.csv", untidy)


def workbooks():
    rows = [[None if pd.isna(cell) else cell for cell in row] for row in clean.itertuples(index=False)]
    with xlsxwriter.Workbook(FOLDER / "workbook.xlsx", {"default_date_format": "dd/mm/yyyy"}) as book:
        book.set_properties({"created": datetime.datetime(2024, 1, 31)})
        book.add_worksheet("Read me").write_column(0, 0, ["Clinic visits", "Invented for tests"])
        for name, part in (("Visits", rows), ("First half", rows[:12])):
            sheet = book.add_worksheet(name)
            sheet.write(0, 1, "Clinic visits, 2023")
            for at, row in enumerate([NAMES, *part, ["Total", sum(row[1] for row in part)]], 2):
                sheet.write_row(at, 1, row)
            sheet.write_formula(3 + GAPS[0], 4, "=1/0", value="#DIV/0!")
    book = xlwt.Workbook()
    sheet, day = book.add_sheet("Visits"), xlwt.easyxf(num_format_str="dd/mm/yyyy")
    for at, row in enumerate([NAMES, *rows]):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell, *([day] if isinstance(cell, pd.Timestamp) else []))
    book.save(FOLDER / "workbook.xls")


def typed_files():
    clean.to_parquet(FOLDER / "table.parquet")
    coded = clean.assign(relapse=(clean.relapse == "yes").astype(int), seen=clean.seen.dt.date)
    labels = {
        "column_labels": {"income": "Monthly income"},
        "variable_value_labels": {"relapse": {0: "no", 1: "yes"}},
    }
    pyreadstat.write_sav(
        coded.fillna({"visits": 99}), FOLDER / "spss.sav", missing_ranges={"visits": [99]}, **labels
    )
    stata = coded.assign(visits=coded.visits.astype(object).fillna("a"))
    pyreadstat.write_dta(stata, FOLDER / "stata.dta", missing_user_values={"visits": ["a"]}, **labels)
    pyreadstat.write_xport(clean.assign(seen=coded.seen), FOLDER / "sas.xpt")
    script = """d <- read.csv("clean.csv", encoding = "UTF-8"); d$seen <- as.Date(d$seen)
        write.csv(d, "r_write_csv.csv"); write.table(d, "r_write_table.txt")
        write.csv2(d, "r_write_csv2.csv")
        haven::write_sas(d, "sas.sas7bdat")"""
    subprocess.run(["Rscript", "-e", script], cwd=FOLDER, check=True)


def packed_files():
    (FOLDER / "packed.csv.gz").write_bytes(gzip.compress((FOLDER / "clean.csv").read_bytes(), mtime=0))
    (FOLDER / "packed.txt.bz2").write_bytes(bz2.compress((FOLDER / "utf16.txt").read_bytes()))
    (FOLDER / "packed.sav.xz").write_bytes(lzma.compress((FOLDER / "spss.sav").read_bytes()))
    with zipfile.ZipFile(FOLDER / "packed.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("study/README.txt", "Made up.")
        archive.write(FOLDER / "workbook.xlsx", "study/visits.xlsx")


def record_files():
    records = clean.assign(seen=clean.seen.dt.strftime("%Y-%m-%d"))
    records.to_json(FOLDER / "records.json", orient="records", indent=1)
    records.to_json(FOLDER / "records.jsonl", orient="records", lines=True, force_ascii=False)
    kinds = ["string", "numeric", "real", "integer", 'date "yyyy-MM-dd"', "{no, yes}"]
    head = ["% It's made up, for tests", "@RELATION visits", ""]
    head += [
        *(f"@ATTRIBUTE {name} {kind}" for name, kind in zip(records, kinds, strict=True)),
        "@DATA",
        "% 24",
    ]
    rows = records.assign(town="'" + records.town + "'").to_csv(index=False, header=False, na_rep="?")
    (FOLDER / "weka.arff").write_text("\n".join([*head, rows]), "utf-8")
    script = """d <- read.csv("clean.csv", encoding = "UTF-8"); d$seen <- as.Date(d$seen)
        saveRDS(tibble::as_tibble(d), "tibble.rds")
        d$town <- factor(d$town); twice <- function(x) 2 * x
        save(d, twice, file = "workspace.RData", compress = "xz")
        set.seed(1); n <- 60
        odd <- data.frame(
          ill = rep(c(TRUE, FALSE, NA, FALSE, TRUE), 12), id = 1:n,
          grade = ordered(sample(c("low", "mid ", "high", NA), n, TRUE), c("low", "mid ", "high", "unused")),
          at = as.POSIXct("2024-03-01 00:30", "Europe/Berlin") + 86400 * 1:n,
          town = iconv(sample(c("Z\\u00fcrich", "Bern"), n, TRUE), "UTF-8", "latin1"))
        odd$z <- scale(rnorm(n)); odd$notes <- as.list(1:n)
        odd$trust <- haven::labelled_spss(
          sample(c(1, 2, 9), n, TRUE), c(Low = 1, High = 2, Refused = 9), 9, label = "Trust in doctors")
        big <- data.table::data.table(key64 = bit64::as.integer64(c("9007199254740993", NA, "2")), y = 1:3)
        save(odd, big, file = "../odd.RData")
        small <- data.frame(y = c(0, 1, 1, 0), x = c(1, 3, 2, 4), code = as.character(c(7L, NA, 8L, 7L)))
        fit <- glm(y ~ x, binomial, small); bytes <- as.raw(1:3)
        save(fit, bytes, small, file = "../with_model.RData")"""
    subprocess.run(["Rscript", "-e", script], cwd=FOLDER, check=True)


text_files()
workbooks()
typed_files()
record_files()
packed_files()
