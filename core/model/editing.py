"""The edits that clicks make to a specification. Each gives a new one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..design.groups import GroupTerm
from ..design.terms import Term, Variable, arranged, variables_of
from ..table.outcome import natural_order
from .methods import LOGIT, METHODS, method_named
from .spec import Errors, Spec


def with_terms(spec: Spec, terms: Iterable[Term]) -> Spec:
    """The model with exactly these terms, less the reference levels of columns that left."""
    changed = replace(spec, terms=arranged(terms))
    references = tuple(pair for pair in spec.references if pair[0] in changed.predictors)
    bins = tuple(one for one in spec.bins if one.column in changed.binned)
    updates = spec.updates if changed.terms == spec.terms else ()
    return replace(changed, references=references, bins=bins, made=changed.made_in_use, updates=updates)


def with_predictors(spec: Spec, columns: Sequence[str]) -> Spec:
    """A column that leaves takes its interactions and transforms along."""
    kept = [term for term in spec.terms if all(v.column in columns for v in term)]
    covered = {variable.column for variable in variables_of(kept)}
    known = {variable.column: variable for variable in reversed(variables_of(spec.terms))}
    is_scorecard = spec.binned == spec.predictors != ()
    added = [
        (known.get(column, Variable(column, "woe" if is_scorecard else "")),)
        for column in columns
        if column not in covered
    ]
    return with_terms(spec, [*kept, *added])


def without_term(spec: Spec, dropped: Term) -> Spec:
    """Interactions that contain the term go with it."""
    return with_terms(spec, (term for term in spec.terms if not set(dropped) <= set(term)))


def with_interactions(spec: Spec, interactions: Iterable[Term]) -> Spec:
    """The model's main effects, with these in place of its interactions."""
    return with_terms(spec, [*(term for term in spec.terms if len(term) == 1), *interactions])


def with_factors(spec: Spec, numeric: Iterable[str], factors: Iterable[str]) -> Spec:
    """Of the `numeric` columns, treat `factors` as categorical and the others as numbers."""
    chosen = set(factors)
    released = set(factor_columns(spec)).intersection(numeric) - chosen

    def recoded(variable: Variable) -> Variable:
        if variable.column in chosen and variable.transform != "woe":
            return Variable(variable.column, "factor")
        return Variable(variable.column) if variable.column in released else variable

    references = tuple(pair for pair in spec.references if pair[0] not in released)
    cleared = replace(
        spec, references=references, categorical=tuple(c for c in spec.categorical if c in spec.binned)
    )
    return with_terms(cleared, (tuple(map(recoded, term)) for term in spec.terms))


def factor_columns(spec: Spec) -> list[str]:
    """The predictors that the specification itself makes categorical."""
    wrapped = {v.column for v in variables_of(spec.terms) if v.transform == "factor"}
    return [column for column in spec.predictors if column in wrapped or column in spec.categorical]


def with_reference(spec: Spec, column: str, level: str) -> Spec:
    return replace(spec, references=tuple((dict(spec.references) | {column: level}).items()))


def without_column(spec: Spec, column: str) -> Spec:
    return with_terms(spec, (term for term in spec.terms if all(v.column != column for v in term)))


def with_shape(spec: Spec, shape: Variable) -> Spec:
    """Every use of a numeric column, in interactions too, takes this shape."""
    return with_terms(
        spec, (tuple(shape if v.column == shape.column else v for v in term) for term in spec.terms)
    )


def all_binned(spec: Spec) -> Spec:
    """A scorecard of the same predictors: each in bins, and none in an interaction."""
    terms = [(Variable(column, "woe"),) for column in spec.predictors]
    plain = replace(
        spec, categorical=tuple(factor_columns(spec)), references=(), search=None, imputation=None, updates=()
    )
    return with_terms(plain, terms)


def with_method(spec: Spec, name: str, levels: list[str], event: str | None) -> Spec:
    """`levels` are the outcome's. What belongs to the old method alone goes with it."""
    method, column = method_named(name), spec.sample_design.group_column
    groups = GroupTerm(method.group_kind, column) if method.group_kind and column else None
    changed = replace(
        spec,
        method=name,
        groups=groups,
        cluster=None if groups else spec.cluster,
        penalty=spec.penalty if method.shrinks else None,
        coefficients=spec.coefficients if method.given else (),
    )
    changed = keeping_usual_errors(spec, changed)
    if method.single_score:
        return replace(changed, levels=(), event=spec.event or event or "")
    # A base class says nothing of an order, and half an order nothing of a base.
    keeps = not method.ordered and sorted(spec.levels) == sorted(levels)
    return replace(changed, event="", levels=spec.levels if keeps else natural_order(levels) or ())


def with_cluster(spec: Spec, column: str | None) -> Spec:
    """The column stops being a predictor."""
    changed = replace(spec if column is None else without_column(spec, column), cluster=column)
    return keeping_usual_errors(spec, changed)


def method_for(groups: GroupTerm | None) -> str:
    """The plainest method that allows for these groups."""
    kind = groups and groups.kind
    return next((name for name, method in METHODS.items() if kind in method.accepts), LOGIT.name)


def with_groups(spec: Spec, groups: GroupTerm | None) -> Spec:
    """With matched sets, random intercepts or neither, and the method that this calls for."""
    if groups == spec.groups:
        return spec
    changed = replace(
        without_column(spec, groups.column) if groups else spec,
        method=method_for(groups),
        groups=groups,
        cluster=None,
        penalty=None,
        coefficients=(),
    )
    return keeping_usual_errors(spec, changed)


def usual_errors(spec: Spec) -> Errors:
    """Clusters and sampling weights bring a sandwich of their own."""
    return "model" if replace(spec, errors="model").robust else method_named(spec.method).usual_errors


def keeping_usual_errors(before: Spec, after: Spec) -> Spec:
    """A model that had the usual errors for its kind still has. Others were chosen, and stay."""
    return replace(after, errors=usual_errors(after)) if before.errors == usual_errors(before) else after


def with_usual_inference(spec: Spec) -> Spec:
    """The model with Wald intervals, its default errors and no cluster."""
    plain = replace(spec, cluster=None, intervals="wald")
    return replace(plain, errors=usual_errors(plain))
