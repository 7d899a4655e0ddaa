"""Which rows a picture shows, in a sentence that its downloaded file carries away from the page."""

from collections.abc import Mapping

from ..errors import listed, named
from ..evaluate.assessment import Assessment
from ..evaluate.scores import ScoredCases, Scores
from ..model.fitted import Model
from .scored_on import models_note, observed_in_set, shifted_to


def fitted_rows(assessments: Mapping[str, Assessment]) -> str:
    """Such as "Diabetes. “Six”: fitted to 538 training rows."."""

    def fitted(one: Assessment) -> str:
        model, spec = one.model, one.model.spec
        unit = "trial" if spec.has_trials else "row"
        how = "entered by hand, on" if model.method.given else "fitted to"
        weights = (
            f", weighted by {model.naming.column(spec.weighting.column)}"
            if spec.weighting and not spec.has_trials
            else ""
        )
        real = shifted_to(spec) and f"; probabilities are{shifted_to(spec)}"
        return f"{how} {model.cases.counted(model.cases.size, unit)}{_where(model)}{weights}{real}"

    return _by_model(assessments, {name: fitted(one) for name, one in assessments.items()})


def scored_rows(
    assessments: Mapping[str, Assessment], scores: Mapping[str, Mapping[str, ScoredCases]]
) -> str:
    """Such as "Diabetes. “Six”: on 230 test rows.". `scores` is by model name, then by row set."""
    rows = {
        name: f"on {listed(map(observed_in_set, sets.values()))}" + _where(assessments[name].model)
        for name, sets in scores.items()
    }
    single = {
        name: [one for one in sets.values() if isinstance(one, Scores)] for name, sets in scores.items()
    }
    return f"{_by_model(assessments, rows)} {models_note(single)}".strip()


def _where(model: Model) -> str:
    subset = model.naming.applied(model.spec.subset)
    return f" in the subset ({subset.describe()})" if subset else ""


def _by_model(assessments: Mapping[str, Assessment], rows: Mapping[str, str]) -> str:
    names: dict[str, list[str]] = {}
    for name, which in rows.items():
        names.setdefault(which, []).append(name)
    data = [f"{one.model.table.name}." for one in assessments.values()][:1]
    return " ".join([*data, *(f"{named(models)}: {which}." for which, models in names.items())])
