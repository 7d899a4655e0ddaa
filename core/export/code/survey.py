"""A survey in a script. Its variances need every row that was drawn, whichever of them are fitted."""

from dataclasses import dataclass

from ...explain.data.survey import has_design_errors
from ...model.fitted import Model
from .programs import PythonScript, RScript, Script
from .syntax import call

_LINEARISED = '''
def cluster_totals(scores, strata, clusters):
    """Centred within strata and scaled, so that their products are the Taylor-linearised variance.

    A row that was not fitted scores 0, and a stratum of one cluster is centred at the grand mean.
    """
    totals = scores.reindex(strata.index, fill_value=0).groupby([strata, clusters], observed=True).sum()
    within = totals.groupby(level=0, observed=True)
    size = within[0].transform("size").to_numpy()[:, None]
    centred = totals.to_numpy() - within.transform("mean").to_numpy() * (size > 1)
    return centred * np.sqrt(size / np.maximum(size - 1, 1))
'''


@dataclass(frozen=True)
class Respondents:
    """The design's columns in the script's frame `respondents`."""

    weights: str
    cluster: str
    strata: str


def needs_respondents(model: Model) -> bool:
    """Otherwise the fitted rows hold all of the design."""
    if not has_design_errors(model):
        return False
    present, drawn = model.cases.units.sizes
    return bool(model.spec.strata or (present != drawn).any())


def write_respondents(script: Script, columns: Respondents, filters: list[str]) -> None:
    """Then keeps the rows that the columns `filters` mark."""
    script.say("Every row of the survey. The variances need them all, whichever are fitted.")
    names = list(filter(None, (columns.weights, columns.cluster, columns.strata)))
    script.let("respondents", script.complete_rows("data", names))
    for name in filters:
        script.keep(script.ref(name))


def write_r_design(r: RScript, model: Model, columns: Respondents, rows: str) -> None:
    """Sets `design` to the fitted `rows`, as a domain of the whole."""
    if model.cases.survey and model.cases.survey.lonely(model.cases.rows):
        r.add('options(survey.lonely.psu = "adjust")  # centres a stratum of one cluster at the grand mean')
    sample = (
        f"ids = ~{columns.cluster or 1}",
        columns.strata and f"strata = ~{columns.strata}",
        f"weights = ~{columns.weights}",
        "data = respondents",
        columns.strata and columns.cluster and "nest = TRUE",
    )
    r.let("design", call("survey::svydesign", *sample))
    r.let("design", f"design[rownames(respondents) %in% rownames({rows}), ]")
    r.let("design$variables", rows)


def python_totals(python: PythonScript, columns: Respondents, rows: str) -> str:
    """What takes the place of `scores`, which has one line for each of the fitted `rows`."""
    python.define(_LINEARISED)
    return call(
        "cluster_totals",
        f"pd.DataFrame(np.asarray(scores), {rows}.index)",
        python.ref(columns.strata, "respondents") if columns.strata else "pd.Series(0, respondents.index)",
        python.ref(columns.cluster, "respondents") if columns.cluster else "respondents.index",
    )
