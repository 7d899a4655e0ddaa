"""What a report says of a survey's design."""

from collections.abc import Iterator

from ...errors import counted, named, quoted
from ...model.fitted import Model
from ...model.uncertainty.sandwich import errors_kind
from ...table.survey import strata_counted


def has_design_errors(model: Model) -> bool:
    """Whether its errors are a survey's, and not HC ones or none."""
    return model.cases.survey is not None and model.robust and errors_kind(model.spec) == "design"


def survey_sentences(model: Model) -> Iterator[str]:
    """For the methods paragraph. None without sampling weights."""
    cases, design = model.cases, model.cases.sample_design
    if (survey := cases.survey) is None:
        return
    yield f"Rows were weighted by the sampling weights in {quoted(survey.weights)}."
    drawn = counted(int(survey.sizes.sum()), "cluster" if design.group_column else "respondent")
    drawn += f" ({quoted(design.group_column)})" if design.group_column else ""
    if design.strata:
        strata = strata_counted(int((survey.sizes > 0).sum()))
        yield f"The survey drew {drawn} within {strata} ({quoted(design.strata)})."
    if not has_design_errors(model):
        return
    yield "Variances were estimated by Taylor linearisation, without a finite-population correction."
    if len(cases) < survey.respondents:
        yield "The rows fitted were analysed as a domain of the whole survey, which keeps its design."
    if design.strata and (lonely := survey.lonely(cases.rows)):
        unit = "cluster" if design.group_column else "respondent"
        yield f"Strata with a single {unit} ({named(lonely)}) were centred at the grand mean."
