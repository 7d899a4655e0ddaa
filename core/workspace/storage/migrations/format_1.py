"""From format 1 to format 2."""

from collections.abc import Callable
from typing import Any

from .format_1_coefficients import to_parts
from .format_1_counts import keep_shuffled_counts
from .format_1_design import design_of_the_data_set
from .format_1_groups import keep_parted_groups
from .format_1_prevalence import prevalence_of_the_data_set
from .format_1_splines import keep_penalised_basis, to_r_basis

Record = dict[str, Any]


def _stored_models(record: Record) -> None:
    """The intercept takes in its shift, and the summaries of the training rows come together."""
    for _, fit in record["work"].get("fits", ()):
        fit["params"][0] += fit.pop("shift")
        fit["training"] = {"inputs": fit.pop("typical"), "means": fit.pop("means")}


_CHANGES: tuple[Callable[[Record], None], ...] = (
    to_r_basis,
    keep_penalised_basis,
    to_parts,
    _stored_models,
    prevalence_of_the_data_set,
    keep_parted_groups,
    keep_shuffled_counts,
    design_of_the_data_set,
)


def upgrade(record: Record) -> None:
    for change in _CHANGES:
        change(record)
