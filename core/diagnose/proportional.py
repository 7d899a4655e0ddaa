"""Does an ordinal model's one odds ratio suit every cut of the scale?"""

from dataclasses import dataclass, replace

from ..errors import InputError
from ..model.fitted import Model
from ..model.proportional import ProportionalOdds, proportional_odds
from ..model.rules import why_impossible
from ..workspace.remedies import Refit
from .check import Check, skipped, warning_if


@dataclass(frozen=True, eq=False)
class Proportional(Check):
    found: ProportionalOdds


def check_proportional_odds(model: Model) -> Check:
    """Brant's test, with a multinomial model as the remedy."""
    try:
        found = proportional_odds(model)
    except InputError as reason:
        return skipped(str(reason))
    freed = Refit(
        "Refit as a multinomial model",
        "multinomial",
        replace(model.spec, method="multinomial", levels=model.cases.classes),
    )
    remedies = (freed,) if found.matters and not why_impossible(freed.spec) else ()
    return Proportional(warning_if(found.matters), remedies, found)
