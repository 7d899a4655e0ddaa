"""Measures Logit Lab and its peers in turn, and prints a table of ratios of medians."""

import argparse
import platform

import psutil

from . import (
    analyses,
    binning,
    classes,
    classroom,
    commands,
    computing,
    factors,
    files,
    fitting,
    imputation,
    joins,
    matched,
    pages,
    penalties,
    random_intercepts,
    scoring,
    surveys,
)

BENCHMARKS = {
    "fit": fitting.single_fit,
    "factors": fitting.factor_fit,
    "glum": factors.against_glum,
    "census": factors.census,
    "separated": factors.separated_rows,
    "levels": factors.many_levels,
    "frequencies": factors.frequencies,
    "bootstrap": fitting.bootstrap,
    "subsets": fitting.all_subsets,
    "search": fitting.search_and_profile,
    "long-search": analyses.longer_search,
    "lasso": penalties.against_glmnet,
    "classes": classes.against_r,
    "diagnose": analyses.wide_diagnosis,
    "report": analyses.full_report,
    "folds": fitting.cross_validation,
    "survey": surveys.survey_fit,
    "matched": matched.matched_sets,
    "mixed": random_intercepts.against_glmer,
    "imputation": imputation.against_mice,
    "bins": binning.against_optbinning,
    "compute": computing.computed_columns,
    "reasons": scoring.reasons_and_drift,
    "csv": files.clean_csv,
    "join": joins.unique_key,
    "ten-million": files.ten_million,
    "command": commands.a_small_fit,
    "launch": pages.launch,
    "click": pages.adding_a_predictor,
    "million": pages.a_million_rows,
    "neighbour": pages.beside_a_busy_visitor,
    "class": classroom.a_class_of_sixty,
}

parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; default all")
names = parser.parse_args().names or list(BENCHMARKS)
if unknown := set(names) - set(BENCHMARKS):
    parser.error(f"there is no benchmark named {', '.join(unknown)}")

machine = f"{psutil.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.machine()}"
print(f"{machine}, Python {platform.python_version()}\n")
print("| Work | Logit Lab | Compared with | Result | Target | Met |\n| --- | --- | --- | --- | --- | --- |")
for name in names:
    for row in BENCHMARKS[name]():
        print(row, flush=True)
