"""The matched sets among some cases, arranged once for every fit and check of them."""

from weakref import WeakKeyDictionary

from ..numerics.conditional import MatchedSets
from ..table.cases import Cases

_SETS: WeakKeyDictionary[Cases, MatchedSets] = WeakKeyDictionary()


def sets_of(cases: Cases) -> MatchedSets:
    if cases not in _SETS:
        assert cases.units.codes is not None
        _SETS[cases] = MatchedSets(cases.units.codes, cases.outcome.astype(float))
    return _SETS[cases]
