"""Words for a model of matched sets, which has odds ratios and no probability."""

import math
from collections.abc import Iterator

from ...diagnose.influence import SHIFT
from ...diagnose.matched import SetInfluence
from ...errors import counted, named, quoted
from ...model.fitted import Model
from ...model.matched_sets import sets_of
from ..numbers import count, fixed
from ..sheet import Cell, Heading, Sheet, figure

SETS_CHECK = (
    "Influential sets",
    "Each bar is how far the estimates move when that matched set is left out. Moving them by "
    f"{SHIFT:g} standard errors is a warning. Check such a set for mistakes; if it is right, report the "
    "results with and without it.",
)


def matching_sentences(model: Model) -> Iterator[str]:
    """For a methods paragraph."""
    sets = sets_of(model.cases)
    used = sets.informative
    cases, controls = sets.cases[used], (sets.sizes - sets.cases)[used]
    make_up = " and ".join(
        counted(int(low), noun) if low == high else f"{low:,} to {counted(int(high), noun)}"
        for noun, low, high in (
            ("case", cases.min(), cases.max()),
            ("control", controls.min(), controls.max()),
        )
    )
    opening = f"Rows were compared within {counted(int(used.sum()), 'matched set')}"
    yield f"{opening}, given by {quoted(str(model.spec.own_group_column))}, each of {make_up}."
    if idle := int((~used).sum()):
        rows = counted(int(sets.sizes[~used].sum()), "row")
        yield f"Another {counted(idle, 'set')} ({rows}) had only cases or only controls, and added nothing."


def sets_verdict(check: SetInfluence) -> str:
    largest, found = check.sets["shift"].iloc[0], check.influential
    if not found:
        return f"No single set steers the fit: the largest shift is {fixed(largest, 1)} standard errors."
    who = f"Set {named(found)} steers" if len(found) == 1 else f"Sets {named(found, most=5)} each steer"
    if not check.named:
        who = "One set steers" if len(found) == 1 else f"{len(found)} sets each steer"
    if math.isinf(largest):
        which = "it" if len(found) == 1 else "the first"
        return f"{who} the fit: without {which}, some estimate has no finite value."
    return f"{who} the fit, by {'up to ' * (len(found) > 1)}{fixed(largest, 1)} standard errors."


def shift_text(shift: float) -> str:
    return "no finite estimate" if math.isinf(shift) else fixed(shift)


def sets_sheet(check: SetInfluence) -> Sheet:
    rows = [
        [
            Cell(name, strong=shift >= SHIFT),
            figure(size, count),
            figure(cases, count),
            Cell(shift_text(shift), (shift,)),
        ]
        for name, size, cases, shift in check.sets.itertuples(index=False)
    ]
    headings = [Heading("Set"), Heading("Rows"), Heading("Cases"), Heading("Shift, in standard errors")]
    note = f"From refits without each of the {len(rows)} most suspect among {counted(check.total, 'set')}."
    return Sheet("Most influential sets", headings, rows, note)
