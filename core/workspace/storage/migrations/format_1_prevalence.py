"""In format 1 each model had its own real prevalence. Now the data set has one for each outcome."""

from typing import Any

Record = dict[str, Any]


def prevalence_of_the_data_set(record: Record) -> None:
    """The active model's, or else the latest one's, becomes it. No model changes: any other keeps its own."""
    work = record["work"]
    models = [*work.get("shelved", ()), *work.get("all_models", ())]
    found = {}
    for model in sorted(models, key=lambda model: (model["id"] == work.get("active_id"), model["id"])):
        if (share := _whole_prevalence(spec := model["spec"])) is not None:
            found[spec["outcome"]] = {"outcome": spec["outcome"], "event": spec["event"], "share": share}
    work["prevalences"] = list(found.values())
    for model in models:
        spec = model["spec"]
        if (given := found.get(spec["outcome"])) is None:
            model["own_prevalence"] = spec.get("prevalence") is not None
        else:
            model["own_prevalence"] = (spec["event"], _whole_prevalence(spec)) != (
                given["event"],
                given["share"],
            )


def _whole_prevalence(spec: Record) -> float | None:
    """That of a model of a subset was the subset's."""
    return None if spec.get("subset", {}).get("conditions") else spec.get("prevalence")
