"""In format 1 a random split, and the folds that chose a penalty, shuffled every counted individual."""

from typing import Any

Record = dict[str, Any]


def keep_shuffled_counts(record: Record) -> None:
    """Millions are now drawn another way, which would change these models' predictions."""
    work = record["work"]
    for model in (*work.get("all_models", ()), *work.get("shelved", ())):
        spec, split = model["spec"], work.get("split") or {}
        if not spec.get("weighting") or spec["weighting"]["kind"] == "sampling":
            continue
        if split.get("kind") == "random":
            split["shuffles"] = True
        spec["shuffles"] = spec.get("method") in ("ridge", "lasso")
