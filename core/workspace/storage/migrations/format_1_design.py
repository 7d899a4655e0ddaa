"""In format 1 each model had its own weights and clusters. Now the data set says how its rows came."""

from typing import Any

Record = dict[str, Any]


def design_of_the_data_set(record: Record) -> None:
    """The active model's, or else the latest one's, becomes it. No model changes."""
    work = record["work"]
    models = work.get("all_models", ())  # one that waits may name a column that has gone
    ordered = sorted(models, key=lambda model: (model["id"] != work.get("active_id"), -model["id"]))
    specs = [model["spec"] for model in ordered]
    weighting = specs[0].get("weighting") if specs else None
    clusters = (spec.get("cluster") for spec in specs)
    group = next(
        (name for name in clusters if name and not (weighting and name == weighting["column"])), None
    )
    if weighting:
        kind = "survey" if weighting["kind"] == "sampling" else "counts"
    else:
        kind = "grouped" if group else "independent"
    work["design"] = {"kind": kind, "group": group, "weighting": weighting}
