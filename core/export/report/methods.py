"""The methods paragraphs. Each sentence is written only where the thing was really done."""

import platform
from collections.abc import Iterable, Iterator
from importlib.metadata import version

from ...compare.comparison import Comparison
from ...design.coding import has_dummies
from ...design.terms import Variable, term_label
from ...errors import counted, listed, named, quoted
from ...evaluate.external import External
from ...evaluate.optimism import Optimism
from ...explain.data.additions import methods_sentences
from ...explain.data.survey import has_design_errors, survey_sentences
from ...explain.evaluate.cutoffs import rule_name
from ...explain.evaluate.profit import stakes
from ...explain.model.group_variation import intercepts_sentences
from ...explain.model.imputation import imputation_methods, scoring_methods
from ...explain.model.matched import matching_sentences
from ...explain.model.scorecard import binning_sentences, points_or_fewer
from ...explain.names import capitalised, class_levels, option_notes, outcome_note, outcome_words, with_unit
from ...explain.numbers import cutoff_text, number, plain
from ...explain.scored_on import observed, prevalence_text
from ...model.fitted import Model
from ...prepare.computed import Computed
from ...prepare.corrected_keys import rejoined
from ...prepare.corrections import CorrectCell
from ...prepare.steps import fill_caveat
from ...table.reading import reading_of
from ...table.step import Step
from .flow import Flow
from .study import Study

_MOST_NAMED, _MOST_IN_BRIEF = 40, 10


def methods_paragraphs(
    study: Study, on_data: str = "", on_analysis: str = "", *, validation: bool = True
) -> list[str]:
    """A style adds sentences of its own, and leaves out the `validation` where it reports no performance."""
    validation = validation and study.model.method.has_probability
    scoring = _validation(study) if validation else ()
    return [
        joined([*_data(study), on_data]),
        joined(model_sentences(study.model, study.flow)),
        joined([*scoring, on_analysis, *_comparison(study), *_software(study, validation)]),
    ]


def model_description(name: str, model: Model, *, compared: bool) -> str:
    """One line, with whatever sets it apart from another model of the same formula."""
    spec = model.spec
    line = f"{'Compared with ' * compared}{quoted(name)} ({model.method.label}): {spec.brief_formula}"
    if not compared:
        return line
    errors = f"Inference: {model.inference.description}." * (
        model.robust or model.profiled or model.is_pooled
    )
    size = f"It is based on {counted(model.cases.size, spec.sample_design.noun)}."
    return joined([f"{line}.", size, outcome_note(model), errors, *option_notes(model)])


def model_in_brief(name: str, model: Model) -> str:
    """For a reader who knows no formulas, and in a few lines however many predictors there are."""
    spec = model.spec
    predictors = (
        f" from {listed(map(model.naming.column, spec.predictors), _MOST_IN_BRIEF)}"
        if spec.predictors
        else ""
    )
    return joined(
        [
            f"{quoted(name)} ({model.method.label}) predicts {outcome_words(model)}{predictors}.",
            *option_notes(model),
        ]
    )


def joined(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))


def _step_told(study: Study, step: Step) -> str:
    step = study.model.naming.applied(step)
    if isinstance(step, CorrectCell) and not study.with_rows:
        return step.describe_without_row()
    return step.describe()


def _steps(study: Study) -> list[Step]:
    """The workspace's, and any that a command added. A formula's own expressions speak for themselves."""
    told = {step.output for step in study.workspace.steps} | {step.into for step in study.model.spec.made}
    computed = (step for step in study.model.table.steps if isinstance(step, Computed))
    return [*study.workspace.steps, *(step for step in computed if step.into not in told)]


def _data(study: Study) -> Iterator[str]:
    source, split, spec, flow = study.workspace.source, study.main.split, study.model.spec, study.flow
    yield f"The data, {quoted(source.name)}, held {counted(flow.read, 'row')}."
    left_out = reading.rows_left_out if (reading := reading_of(source)) else ()
    if skipped := sum(rows.count for rows in left_out if rows.reason == "chosen"):
        yield f"That is without {counted(skipped, 'row')} of the file skipped by choice."
    yield from methods_sentences(rejoined(source, study.workspace.table.steps))
    if steps := [_step_told(study, step) for step in _steps(study)]:
        told = "; ".join(f"({at}) {step[0].lower()}{step[1:]}" for at, step in enumerate(steps, 1))
        yield f"They were prepared in {counted(len(steps), 'step')}: {told}."
    if flow.unusable:
        lost = listed(f"{counted(rows, 'row')} {why}" for why, rows in flow.unusable.items())
        yield f"Without {lost}, {flow.usable:,} remained."
    if flow.unit != "row" and spec.weighting:
        column = quoted(spec.weighting.column)
        yield f"The rows stood for {counted(flow.units, flow.unit)}, as counted by {column}."
    if split:
        yield f"They were split into a training and a test set ({split.describe()})."
    if spec.subset:
        yield f"The model was limited to {study.model.naming.applied(spec.subset).describe()}."
    if flow.unfitted:
        lost = listed(f"{counted(rows, flow.unit)} {why}" for why, rows in flow.unfitted.items())
        yield f"Without {lost}, {flow.fitted:,} remained for {'training' if split else 'fitting'}."
    yield fill_caveat(study.model.learnt)


def model_sentences(model: Model, flow: Flow) -> Iterator[str]:
    spec, method = model.spec, model.original_method
    yield _outcome(model)
    terms = listed((_term_name(model, term) for term in spec.terms), _MOST_NAMED)
    noun = "term" if len(spec.terms) == 1 else "terms"
    with_terms = f"with the {noun} {terms}" if terms else "with no predictors"
    likelihood = (
        "weighted pseudo-likelihood" if spec.sample_design.has_sampling_weights else "maximum likelihood"
    )
    fitted = method.words.fitted.format(likelihood=likelihood) or f"{capitalised(method.a_model)} was fitted"
    yield f"{fitted} to {counted(flow.fitted, flow.unit)}, {with_terms}."
    yield from imputation_methods(model)
    if method.group_kind == "matched":
        yield from matching_sentences(model)
    if model.estimate.intercepts:
        yield from intercepts_sentences(model)
    if asked := model.in_place_of:
        instead = f" in place of {asked.a_model}" * (asked.scale is not method.scale)
        why = "the outcome is separated, so no ordinary estimate exists"
        yield f"Firth's method was used{instead} because {why}."
    yield from (notice.message for notice in model.notices if notice.code == "aliased")
    references = [
        f"{quoted(model.naming.level(variable.column, coding.levels[0]))} "
        f"for {model.naming.column(variable.column)}"
        for variable, coding in model.design.codings.items()
        if has_dummies(coding)
    ]
    if references:
        which = "level was" if len(references) == 1 else "levels were"
        yield f"The reference {which} {listed(references, _MOST_NAMED)}."
    yield from filter(None, map(_curve, model.naming.applied(tuple(model.design.codings))))
    yield from binning_sentences(model)
    yield from _selection(model)
    yield from survey_sentences(model)
    yield from (update.sentence for update in spec.updates)
    if spec.prevalence is not None and model.is_shifted:
        yield f"The intercept was shifted to a population prevalence of {prevalence_text(spec.prevalence)}."
    if model.has_errors:
        how = model.inference.description
        how = how[0].lower() + how[1:] if model.profiled else how  # Wald is a name
        yield f"Inference used {how}; intervals are at the {spec.confidence * 100:g}% level."
    yield model.why_no_errors


def _outcome(model: Model) -> str:
    spec, classes = model.spec, class_levels(model)
    outcome = with_unit(model.naming, spec.outcome)
    if model.method.ordered:
        return f"The outcome was {outcome}, in the order {' < '.join(classes)}."
    if not model.method.single_score:
        return f"The outcome was {outcome}, with the classes {named(classes, 20)}; the first was the base."
    if spec.has_trials and spec.weighting:
        trials = model.naming.column(spec.weighting.column)
        return f"The outcome was {outcome}, the number of events out of {trials} trials."
    return f"The outcome was {outcome}; the event was {quoted(classes[1])} rather than {quoted(classes[0])}."


def _term_name(model: Model, term: tuple[Variable, ...]) -> str:
    plain_column = len(term) == 1 and term[0].transform in ("", "factor")
    return with_unit(model.naming, term[0].column) if plain_column else term_label(term, model.naming)


def _curve(variable: Variable) -> str:
    shapes = {
        "ns": f"a natural cubic spline on {variable.order:g} df, with knots at quantiles of the fitted rows",
        "poly": f"an orthogonal polynomial of degree {variable.order:g}",
    }
    return (
        f"The term {variable.name} is {shapes[variable.transform]}." if variable.transform in shapes else ""
    )


def _selection(model: Model) -> Iterator[str]:
    spec, search = model.spec, model.spec.search
    if search and model.spec.searched:
        candidates = listed(map(term_label, model.naming.applied(search.scope)), _MOST_NAMED)
        stop = "" if search.stop is None else ", stopped at a step chosen by hand"
        locked = (
            f", with {listed(map(term_label, model.naming.applied(search.locked)))} locked in"
            if search.locked
            else ""
        )
        edited = "" if set(spec.terms) == set(search.chosen) else ", and were then edited"
        yield f"The terms were chosen by {search.name} from {candidates}{locked}{stop}{edited}."
        if model.has_errors:
            yield "The p-values and intervals do not allow for that search, and so overstate the evidence."
    if (penalty := model.estimate.penalty) is not None:
        path = model.estimate.path
        how = f"chosen by {path.folds}-fold cross-validation" if path else "set by hand"
        yield f"The penalty on the standardised predictors, {number(penalty, 3)}, was {how}."


def _validation(study: Study) -> Iterator[str]:
    main, validation = study.main, study.workspace.validation
    if main.held_out and study.model.spec.searched and not study.search_holds:
        yield (
            "Performance was measured on the test set. Repeated on the training rows alone, the search does "
            "not choose these terms, so the test rows may have helped to choose them, and may flatter them."
        )
    elif main.held_out:
        yield "Performance was measured on the test set, which took no part in fitting."
    if folded := main.cross_validation:
        searched = ", the search included" if study.model.spec.searched else ""
        anew = "" if study.model.method.given else f"; each fold's model was learnt afresh{searched}"
        anew += ", but the update's slope was kept" * bool(study.model.spec.updates)
        subject = "Within the training set it was also" if main.held_out else "Performance was"
        yield f"{subject} cross-validated in {folded.folds.describe()}{anew}."
    elif not main.held_out:
        yield "The model was neither tested on held-out rows nor cross-validated."
    if isinstance(study.optimism, Optimism):
        draws = counted(validation.draws, "bootstrap draw")
        yield f"Optimism was estimated from {draws} (seed {validation.seed})."
    yield from scoring_methods(study.model, refitted=bool(folded) or isinstance(study.optimism, Optimism))
    if isinstance(study.external, External) and (second := study.workspace.external):
        rows = observed(study.external.scores)
        where = f"on {rows} of a second file, {quoted(second.name)}"
        if study.external.is_new:
            yield f"The model was also validated, unchanged, {where}."
        else:
            yield f"It was also scored {where}. Those were not new to it, so this is no external validation."
    if study.model.method.single_score:
        extended = " extended to the design" * bool(study.model.cases.sample_design.group_column)
        yield (
            "Discrimination was measured by the area under the ROC curve (AUC), with DeLong's "
            f"interval{extended}, and calibration by its intercept and slope."
        )
        yield _cutoff(study)
    else:
        yield "Each row was predicted to be in its likeliest class."
    yield from _weighing(study)


def _weighing(study: Study) -> Iterator[str]:
    """What a reader needs to square the measures of performance with the counts."""
    spec = study.model.spec
    if study.model.estimate.intercepts:
        yield (
            "Every row was scored as if its group were new, by the probability averaged over the intercepts, "
            "so no group's own intercept entered a score."
        )
    if spec.sample_design.has_sampling_weights:
        yield "The measures of performance use the sampling weights."
    if study.scores and (real := study.scores["train"].prevalence) is not None:
        external = study.scores.get("external") or study.scores.get("second")
        but = ", except in the second file" if external and not external.reweighted else ""
        yield (
            "Accuracy, predictive values and calibration were reweighted to the prevalence of "
            f"{prevalence_text(real)}{but}."
        )
    if spec.strata:
        lost = any(not one.cases.sample_design.strata for one in study.scores.values())
        yield f"Their intervals follow the survey's design{', except in the second file' * lost}."
    elif (column := study.model.cases.sample_design.group_column) is not None:
        but = next(
            (", except in the second file" for one in study.scores.values() if one.cases.group is None), ""
        )
        yield (
            f"The intervals of performance allow for the groups in {quoted(column)}{but}: variances are "
            "those of the groups' totals, with t on one df fewer than there are groups."
        )


def _cutoff(study: Study) -> str:
    cutoff, decision = study.workspace.cutoff, study.workspace.decision
    told = f"An event was predicted at a probability of {cutoff_text(cutoff)} or more"
    if (scale := study.model.scoring.point_scale) and 0 < cutoff < 1:
        told += f" ({points_or_fewer(scale, cutoff)})"
    if not decision.rule or (basis := study.cutoff_basis) is None:
        return f"{told}."
    scores = "out-of-fold scores" if basis.row_set == "cross_validated" else f"{basis.cases.role} scores"
    scores += " of the rows that the models share" * basis.shared
    rule = rule_name(decision.rule, decision, basis)
    costs = (
        f", with a false positive costing {plain(decision.cost_fp)} "
        f"and a false negative {plain(decision.cost_fn)}"
    )
    costs = f", where {stakes(decision)}" if decision.counts_profit else costs
    return (
        f"{told}, a cutoff chosen on the {scores} by the rule {quoted(rule)}"
        f"{costs if decision.rule == 'least_cost' else ''}."
    )


def _comparison(study: Study) -> Iterator[str]:
    if isinstance(found := study.comparison, Comparison):
        others = named(list(study.assessments)[1:], _MOST_NAMED)
        yield f"This model, {quoted(study.name)}, was compared with {others}."
        yield from (notice.message for notice in found.row_notices)


def _software(study: Study, scored: bool) -> Iterator[str]:
    """Credits a library only with what it did for this model."""
    model, libraries = study.model, listed(map(_versioned, ("NumPy", "SciPy", "pandas")))
    yield (
        f"The analysis was done in Logit Lab {version('logitlab')}, on Python {platform.python_version()} "
        f"with {libraries}."
    )
    if library := model.estimate.library:
        kind = "design-based" if has_design_errors(model) else "robust"
        errors = f"Logit Lab computed the {kind} errors from it" if model.robust else ""
        made = "The fit was" if errors or not model.has_errors else "The fit and its covariance were"
        told = f"{made} made by the {library} class of {_versioned('statsmodels')}"
        yield f"{told}; {errors}." if errors else f"{told}."
    elif not (model.method.given or model.spec.updates):
        yield "The fit was made by Logit Lab's own solver."
    resampled = scored and (study.main.cross_validation or isinstance(study.optimism, Optimism))
    if library and (resampled or model.spec.searched):
        yield "Refits used Logit Lab's own solver."
    if not scored:
        return
    all_four = model.method.single_score and all(one.by_scikit_learn for one in study.scores.values())
    figures = "AUC, average precision, Brier score and log loss" if all_four else "AUC"
    yield f"{_versioned('scikit-learn')} computed the {figures}."


def _versioned(library: str) -> str:
    return f"{library} {version(library)}"
