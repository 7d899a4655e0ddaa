"""The scores that every tab of the ROC page draws on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from html import escape

import streamlit as st

from core.errors import InputError, Notice, quoted
from core.evaluate.assessment import Assessment, attributed
from core.evaluate.external import External, validate_externally
from core.evaluate.scores import Scores
from core.explain.scored_on import set_name
from core.explain.verdicts import least_biased_rows
from core.jobs import Progress
from core.sections.subject import Subject
from core.table.table import Table
from core.web.markup import dot
from core.workspace.workspace import Workspace

from .. import results, sections
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..widgets import scoped

_EXTERNAL: Topic[External] = Topic()


@dataclass(frozen=True)
class ModelScores:
    """All by model name, the leading model first."""

    fitted: dict[str, Assessment]
    validated: dict[str, Assessment]  # with their folds, once ready, where there are no test rows
    scores: dict[str, dict[str, Scores]]  # then by row set, on the rows that the models share
    fold_notices: list[Notice]
    external_notices: list[Notice]
    external: dict[str, Scores]  # of the models that the second file suits, once all have been tried
    validations: dict[str, External]  # each model's own, before rows are shared

    @property
    def leader(self) -> str:
        return next(iter(self.scores))

    @property
    def row_sets(self) -> list[str]:
        return list(self.scores[self.leader])

    def subject(self, workspace: Workspace, only: str = "") -> Subject:
        """All of the models, or `only` one."""
        names = [only] if only else list(self.scores)
        fitted, scores = (
            {name: self.fitted[name] for name in names},
            {name: self.scores[name] for name in names},
        )
        return sections.subject_of(workspace, fitted, scores)


def model_scores(workspace: Workspace, fitted: dict[str, Assessment]) -> ModelScores:
    fitted = results.single_scored(fitted)
    validated = results.validated_all(fitted)
    scores = {name: assessment.scores for name, assessment in validated.items()}
    external: dict[str, tuple[Notice, ...]] = {}
    validations: dict[str, External] = {}
    for name, assessment in fitted.items():
        if workspace.external is None:
            break
        key = _EXTERNAL.key(assessment, workspace.external, workspace.external_sampled)
        try:
            work = partial(_externally, assessment, workspace.external, workspace.external_sampled)
            found = when_ready(key, work, f"Scoring the second file with {quoted(name)}")
            if found is None:  # one model after another, under one progress bar
                break
            validations[name], external[name] = found, found.notices
        except InputError as error:
            external[name] = (Notice("external_refused", str(error), serious=True),)
    folds = {name: assessment.validation_notices for name, assessment in validated.items()}
    # Side by side the models share one label, which must be true of them all.
    is_new = all(one.is_new for one in validations.values())
    suited = {name: one.scores if is_new else one.not_external for name, one in validations.items()}
    for name, one in suited.items():
        scores[name][one.row_set] = one
    return ModelScores(
        fitted,
        validated,
        results.on_common_rows(scores, fitted),
        attributed(folds),
        attributed(external),
        suited if len(external) == len(fitted) else {},
        validations,
    )


def _externally(assessment: Assessment, second: Table, sampled: bool, progress: Progress) -> External:
    found = validate_externally(assessment.model, second, sampled)
    progress(0.5)
    _ = found.scores.overall  # sorted here, off the page's thread
    return found


def pick_rows(scores: dict[str, Scores], key: str) -> str:
    """One row set, the most honest until the user picks another."""
    honest = least_biased_rows(scores)
    if len(scores) == 1:
        return honest
    picked = st.segmented_control(
        "Rows",
        list(scores),
        default=honest,
        format_func=lambda rows: set_name(scores[rows]),
        key=scoped(f"{key} {list(scores)}"),
        label_visibility="collapsed",
        size="small",
    )
    return picked or honest


def pick_model(scored: ModelScores) -> str:
    if len(scored.scores) == 1:
        return scored.leader
    names = list(scored.scores)
    return st.selectbox(
        "Model", names, key=scoped(f"judged model {names}"), persist_state="session", width=260
    )


def legend(scored: ModelScores, colours: Mapping[str, int]) -> None:
    st.html(" &emsp; ".join(dot(colours[name]) + escape(name) for name in scored.scores))
