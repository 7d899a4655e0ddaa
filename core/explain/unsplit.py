"""Without a split no rows are set aside, so none is called a training row."""

import re

_INSTEAD = {
    r"Training rows flatter a model( fitted to them)?\.": "The rows that a model was fitted to flatter it.",
    r"Training rows flatter the calibration of a model fitted to them": (
        "The rows that a model was fitted to flatter its calibration"
    ),
    r"(?<=\d) training (?=row|trial|individual)": " ",
    r"\btraining (?=row|trial|individual)": "fitted ",
    r"\bTraining (?=row)": "Fitted ",
    r"\b(used|offered|remained) for training": r"\1 for fitting",
}
_QUOTED = re.compile("(“[^”]*”)")


def without_training(text: str) -> str:
    """A user's words, in quotation marks, stay."""
    if "raining" not in text:
        return text
    parts = _QUOTED.split(text)
    for pattern, instead in _INSTEAD.items():
        parts[::2] = [re.sub(pattern, instead, part) for part in parts[::2]]
    return "".join(parts)
