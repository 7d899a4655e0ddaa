"""Folds and bootstrap draws that follow the sample design. Each is a count of individuals for every case."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints
from .cases import Cases
from .counted import by_class, is_heavily_counted, sample_of
from .split import shuffled_individuals
from .units import Units


def units_by_class(cases: Cases) -> Ints:
    """How many groups, or else individuals, have each outcome. There can be no more folds than the least."""
    if (groups := cases.units.codes) is None:
        return np.bincount(cases.outcome, cases.individuals, len(cases.classes)).astype(np.int64)
    return np.asarray((_class_sizes(cases, groups) > 0).sum(axis=0))


def dealt_folds(cases: Cases, count: int, seed: int, shuffles: bool = False) -> Iterator[Ints]:
    """The individuals that each fold holds out: whole groups, and its share of each class.

    `shuffles` lists the individuals even where there are millions.
    """
    if cases.sample_design.strata:
        return _folds_across_strata(cases, count, seed)
    if cases.units.codes is None and is_heavily_counted(cases) and not shuffles:
        return _folds_of_counts(cases, count, seed)
    if (groups := cases.units.codes) is None:
        owners = _shuffled_within_classes(cases, seed)
        return (np.bincount(owners[fold::count], minlength=len(cases)) for fold in range(count))
    # Groups are dealt back and forth, those richest in the rarer class first.
    sizes = _class_sizes(cases, groups)
    rarer = sizes[:, (sizes > 0).sum(axis=0).argmin()]
    order = np.lexsort((np.random.RandomState(seed).permutation(len(sizes)), -rarer))
    lap, place = np.divmod(np.argsort(order), count)
    places, individuals = np.where(lap % 2, count - 1 - place, place)[groups], cases.individuals
    return (individuals * (places == fold) for fold in range(count))


def _folds_of_counts(cases: Cases, count: int, seed: int) -> Iterator[Ints]:
    random, left = np.random.RandomState(seed), by_class(cases)
    for to_come in range(count, 0, -1):
        held = [sample_of(counts, int(counts.sum()) // to_come, random) for counts in left]
        left = [counts - taken for counts, taken in zip(left, held, strict=True)]
        yield np.sum(held, axis=0)


def _folds_across_strata(cases: Cases, count: int, seed: int) -> Iterator[Ints]:
    """Each stratum's clusters go to different folds, so that every fold is a smaller survey."""
    units = cases.units
    if units.codes is None:
        kinds = cases.outcome
    else:
        held = _class_sizes(cases, units.codes) > 0
        kinds = held[:, held.sum(axis=0).argmin()].astype(np.int8)
    random = np.random.RandomState(seed)
    strata = random.permutation(len(units.sizes[0]))[units.strata]
    order = np.lexsort((random.permutation(units.count), strata, kinds))
    places = (np.argsort(order) % count)[slice(None) if units.codes is None else units.codes]
    return (cases.individuals * (places == fold) for fold in range(count))


def _draws_within_strata(units: Units, count: int, random: np.random.RandomState) -> Iterator[Floats]:
    """Rao and Wu's: one cluster fewer than the stratum has, scaled up. All n of 2 would halve the variance.

    A stratum of one cluster is doubled or left out, which gives the variance about the grand mean.
    """
    present, drawn = units.sizes
    drawn = np.maximum(drawn, 2) * (present > 0)
    starts, picks = drawn.cumsum() - drawn, np.maximum(drawn - 1, 0)
    # Within a stratum, the units among these cases come first.
    places = np.argsort(np.argsort(units.strata, kind="stable"))
    places += (starts - present.cumsum() + present)[units.strata]
    scale = (drawn / np.maximum(picks, 1))[units.strata]
    first, sizes = starts.repeat(picks), drawn.repeat(picks)
    for _ in range(count):
        picked = first + (random.random_sample(len(first)) * sizes).astype(np.intp)
        times = np.bincount(picked, minlength=drawn.sum())[places] * scale
        yield times if units.codes is None else times[units.codes]


def bootstrap_draws(cases: Cases, count: int, seed: int) -> Iterator[Ints | Floats]:
    """Whole groups drawn with replacement, or else individuals within each class."""
    random = np.random.RandomState([seed, 1])  # not the stream that shuffles
    if cases.sample_design.strata:
        yield from _draws_within_strata(cases.units, count, random)
    elif cases.units.codes is None and is_heavily_counted(cases):
        members = [np.flatnonzero(counts) for counts in by_class(cases) if counts.any()]
        for _ in range(count):
            times = cases.individuals.copy()
            for rows in members:
                times[rows] = random.multinomial(total := times[rows].sum(), times[rows] / total)
            yield times
    elif (groups := cases.units.codes) is None:
        owners = _shuffled_within_classes(cases, seed)
        totals = np.bincount(cases.outcome[owners])
        starts, sizes = (totals.cumsum() - totals).repeat(totals), totals.repeat(totals)
        for _ in range(count):
            # Each place in the line is filled from its own class.
            drawn = starts + (random.random_sample(len(owners)) * sizes).astype(np.intp)
            yield np.bincount(owners[drawn], minlength=len(cases))
    else:
        size, individuals = cases.units.count, cases.individuals
        for _ in range(count):
            yield np.bincount(random.randint(size, size=size), minlength=size)[groups] * individuals


def _shuffled_within_classes(cases: Cases, seed: int) -> Ints:
    """Each individual's case, one class after another, shuffled within the class."""
    owners = shuffled_individuals(cases, seed)
    return owners[np.argsort(cases.outcome[owners], kind="stable")]


def _class_sizes(cases: Cases, groups: Ints) -> Ints:
    """Shape (groups, classes)."""
    width = len(cases.classes)
    sizes = np.bincount(groups * width + cases.outcome, cases.individuals, cases.units.count * width)
    return sizes.astype(np.int64).reshape(-1, width)
