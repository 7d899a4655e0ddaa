"""In format 1 a random split, and the folds that chose a penalty, parted the rows of one group."""

from typing import Any

Record = dict[str, Any]


def keep_parted_groups(record: Record) -> None:
    """Dealing them again would change the models' predictions, so they stay, and notices say so."""
    work = record["work"]
    specs = [model["spec"] for model in (*work.get("all_models", ()), *work.get("shelved", ()))]
    split = work.get("split") or {}
    clustered = any(spec.get("cluster") for spec in specs)
    if not (clustered or split.get("kind") == "group" or work.get("validation", {}).get("group_column")):
        return
    if split.get("kind") == "random":
        split["by_row"] = True
    for spec in specs:
        spec["row_folds"] = spec.get("method") in ("ridge", "lasso") and spec.get("penalty") is None
