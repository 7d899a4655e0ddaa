"""Running a search among the terms of a model."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..design.terms import Term, columns_of, term_label
from ..errors import InputError, Notice, counted, named, quoted
from ..jobs import Progress, unwatched
from ..model.fitting import build_problem
from ..model.grouping import in_groups
from ..model.methods import method_named
from ..model.nested import Submodel, Terms
from ..model.rules import why_no_likelihood
from ..model.search_spec import Criterion, Direction, Search
from ..model.spec import Spec
from ..table.cases import Cases
from ..table.table import Table
from .candidates import CandidateScorer
from .hierarchy import Hierarchy
from .path import Path, SearchStep
from .stepwise import Stepwise

MOST_SUBSET_TERMS = 15  # not counting locked ones
MOST_STEPWISE_TERMS = 200


def candidates_of(spec: Spec) -> Terms:
    """A model that a search chose is searched again among that search's candidates."""
    return spec.search.scope if spec.search and spec.search.chosen == spec.terms else spec.terms


def usual_criterion(spec: Spec) -> Criterion:
    """AIC; or p-values where the rows are grouped, since AIC takes them for independent."""
    return "p" if spec.sample_design.is_clustered else "aic"


def search_in(spec: Spec, direction: Direction, criterion: Criterion, locked: Iterable[Term] = ()) -> Search:
    """A search among the terms of `spec`. A locked term may name its variables in any order."""
    scope = candidates_of(spec)
    known = {frozenset(term): term for term in scope}
    wanted = {frozenset(term): term for term in locked}
    if unknown := [term_label(term) for key, term in wanted.items() if key not in known]:
        raise InputError(f"Only a term of the formula can be locked in, and it has no {named(unknown)}.")
    kept = tuple(term for key, term in known.items() if key in wanted)
    return Search(scope, direction, criterion, kept, method=spec.method)


def why_not(spec: Spec, search: Search) -> str:
    """Why this search cannot be run; empty when it can."""
    method = method_named(search.method)
    free = len(search.scope) - len(search.locked)
    if reason := method.why_not("search"):
        return f"{reason} Use a logistic model."
    if spec.imputation:
        return (
            "A search needs one likelihood for each model, which imputations do not give. Search with "
            "incomplete rows left out, and impute afterwards."
        )
    if not search.scope:
        return "The model has no terms to search among. Add every candidate to it first."
    if search.criterion != "p" and (reason := why_no_likelihood(replace(spec, method=search.method))):
        return f"{reason} Search backward, forward or both ways by p instead."
    # A search that was done before the groups were known is repeated in each fold as it was.
    if spec.sample_design.is_clustered and search != spec.search:
        grouped = f"The rows are grouped by {quoted(str(spec.sample_design.group_column))}"
        if "groups" not in method.accepts:
            return f"{grouped}, which this model ({method.label}) cannot allow for. Use a logistic model."
        if search.criterion != "p":
            return (
                f"{grouped}. AIC and BIC count each as new evidence, and would let noise in. "
                "Search backward, forward or both ways by p instead."
            )
    if search.direction == "all" and search.criterion == "p":
        return "All subsets are ranked by AIC or BIC: a p-value can only compare one step with the next."
    most = MOST_SUBSET_TERMS if search.direction == "all" else MOST_STEPWISE_TERMS
    if free > most:
        remedy = "search backward" if search.direction == "all" else "use the lasso"
        return (
            f"This search takes up to {most} terms that are not locked in, and the model has {free:,}. "
            f"Remove or lock some, or {remedy}."
        )
    return ""


def run_search(
    table: Table, spec: Spec, search: Search, cases: Cases, progress: Progress = unwatched
) -> Path:
    """`spec` gives everything but the terms and the method, which are the search's."""
    spec, _ = in_groups(replace(spec, updates=()), None, cases.sample_design.group_column)
    if reason := why_not(spec, search):
        raise InputError(reason)
    whole = replace(spec, terms=search.scope, method=search.method, search=None, penalty=None)
    setup = build_problem(table, whole, cases)
    problem = setup.problem
    scorer, hierarchy = CandidateScorer(table, problem, setup.frame), Hierarchy(search.scope, search.locked)
    if scorer.fit([hierarchy.locked])[0].separated:
        raise InputError(
            f"The terms locked in ({named(map(term_label, hierarchy.locked))}) predict every row without "
            "error, so no model can be chosen. Does one of them give the outcome away?"
        )
    if search.direction == "all":
        steps = _best_of_each_size(scorer, hierarchy, search.criterion, progress)
        best = min(steps, key=lambda step: round(getattr(step, search.criterion), 7))
    else:
        steps = Stepwise(search, hierarchy, scorer, progress).steps()
        best = steps[-1]
    notices = (*_common_rows(cases, problem.cases), *_separated(scorer.tried.values()))
    return Path(
        whole,
        search,
        problem.cases,
        tuple(steps),
        best,
        len(scorer.bounded.union(scorer.tried)),
        scorer.test_name,
        notices,
        table.naming,
    )


def _best_of_each_size(
    scorer: CandidateScorer, hierarchy: Hierarchy, criterion: str, progress: Progress
) -> list[SearchStep]:
    best: dict[int, tuple[float, Submodel]] = {}
    for model in scorer.fit(hierarchy.subsets(), scorer.fit([hierarchy.scope])[0], progress):
        size, score = len(model.terms), round(scorer.score(model, criterion), 7)
        if not model.separated and (size not in best or score < best[size][0]):
            best[size] = score, model
    return [scorer.step(size, best[size][1]) for size in sorted(best)]


def _common_rows(offered: Cases, used: Cases) -> Iterator[Notice]:
    if used.n < offered.n:
        yield Notice(
            "common_rows",
            f"Every model was tried on the {used.n:,} of {offered.counted(offered.n)} that have all "
            "of the candidates. A model that is kept is fitted to every row that has its own predictors, "
            "so its figures can differ from the path's.",
        )


def _separated(tried: Iterable[Submodel]) -> Iterator[Notice]:
    separated = [model.terms for model in tried if model.separated]
    if not separated:
        return
    fewest = min(map(len, separated))
    shared = set(separated[0]).intersection(*separated)
    blamed = dict.fromkeys(
        term for terms in separated if len(terms) == fewest for term in terms if term in shared or not shared
    )
    yield Notice(
        "separation",
        f"The search passed over {counted(len(separated), 'model')} that predicted every row without error, "
        f"with the help of {named(map(term_label, blamed))}. Does a column give the outcome away?",
        columns_of(blamed),
        serious=True,
    )
