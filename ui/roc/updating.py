"""The buttons that make an updated model: recalibrated on the second file, or shrunk."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.errors import InputError, quoted
from core.evaluate.assessment import Assessment
from core.evaluate.calibration import Calibration
from core.evaluate.external import External
from core.evaluate.optimism import Optimism
from core.evaluate.updating import SUFFIXES, recalibrated, shrunk, why_not_recalibrated
from core.explain.evaluate.validation_sheets import calibration_verdict
from core.explain.numbers import fixed
from core.jobs import Progress
from core.model.spec import Spec
from core.model.update_spec import UpdateKind
from core.workspace.remedies import Refit
from core.workspace.workspace import Workspace

from .. import rewording, show
from ..remedies import latest_remedy, remedy_button
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from .scores import ModelScores

_LABELS: dict[UpdateKind, str] = {
    "intercept": "Recalibrate the intercept",
    "slope": "Recalibrate intercept and slope",
}

# The verdict, the update that it calls for, and each update or why there is none.
_Offer = tuple[str, str, dict[UpdateKind, Spec | str]]
_OFFERS: Topic[_Offer] = Topic()
_SHRUNK: Topic[Spec | str] = Topic()


def _attempt(make: Callable[[], Spec]) -> Spec | str:
    try:
        return make()
    except InputError as refusal:
        return str(refusal)


def _offer(name: str, assessment: Assessment, external: External, progress: Progress) -> _Offer:
    found, model = Calibration(external.scores), assessment.model
    needed = "slope" if found.slope_error else "intercept" if found.intercept_error else ""
    progress(0.5)
    specs = {kind: _attempt(partial(recalibrated, model, external, kind, name)) for kind in _LABELS}
    return calibration_verdict(name, {"external": found}), needed, specs


def recalibration(workspace: Workspace, scored: ModelScores, *, beside_curve: bool = False) -> None:
    """Of the leading model. In view where its calibration is off; else folded, or absent `beside_curve`."""
    name, external = scored.leader, scored.validations.get(scored.leader)
    assessment = scored.fitted[name]
    if not beside_curve and workspace.active:
        latest_remedy(workspace, workspace.active)
    if external is None or not external.is_new:
        return
    work = partial(_offer, name, assessment, external)
    if (offer := when_ready(_OFFERS.key(name, assessment, external), work, "Checking calibration")) is None:
        return
    verdict, needed, specs = offer
    if not beside_curve:
        show.answer(rewording.worded(verdict))
    elif not needed:
        return
    with st.container() if needed else st.expander("Update the model to this file", type="compact"):
        if why := why_not_recalibrated(assessment.model, external):
            show.note(why)
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            for kind, spec in specs.items():
                if isinstance(spec, Spec):
                    _button(workspace, name, _LABELS[kind], spec, primary=kind == needed)
        for why in dict.fromkeys(spec for spec in specs.values() if isinstance(spec, str)):
            show.note(why)
        show.note("A new intercept corrects the overall level, and a new slope the spread of the risks too.")


def shrinkage(workspace: Workspace, name: str, assessment: Assessment, optimism: Optimism) -> None:
    key, make = _SHRUNK.key(name, assessment, optimism), partial(shrunk, assessment.model, optimism, name)
    spec = when_ready(key, lambda _: _attempt(make), "Shrinking", quick_on=workspace.table)
    if isinstance(spec, Spec):
        _button(workspace, name, f"Shrink the model by {fixed(spec.updates[-1].slope)}", spec, primary=False)
    elif spec:
        show.note(spec)


def _button(workspace: Workspace, name: str, label: str, spec: Spec, *, primary: bool) -> None:
    """One that was already made is named instead."""
    if made := next((one for one in workspace.models if one.spec.updates == spec.updates), None):
        show.note(f"Done: see {quoted(made.name)}.")
        return
    source = next(one for one in workspace.models if one.name == name)
    remedy = Refit(label, SUFFIXES[spec.updates[-1].kind], spec, origin=source.id)
    remedy_button(remedy, type="primary" if primary else "secondary")
