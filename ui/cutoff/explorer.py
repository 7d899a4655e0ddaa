"""Hosts the cutoff explorer, and works out what its rules choose."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.errors import InputError
from core.evaluate.assessment import Assessment
from core.evaluate.cutoff_rules import (
    MOST_ROWS_UNASKED,
    ChosenCutoff,
    Spread,
    bootstrap_spread,
    choose_cutoffs,
)
from core.evaluate.decision import Decision, Rule
from core.evaluate.scores import Scores, on_rows_of
from core.evaluate.thresholds import checked_cutoff
from core.explain.rows_shown import scored_rows
from core.sections.subject import ByModel
from core.web.cutoff import MOST_PINS, SCRIPTS, STYLES, Advice, cutoff_data, told_decision
from core.workspace.workspace import Workspace

from .. import results, rewording, show
from ..live import live_picture
from ..runtime import state
from ..runtime.background import asked_for, when_ready
from ..runtime.cache import Topic, cached
from ..widgets import scoped

_CHOICES: Topic[dict[Rule, ChosenCutoff]] = Topic()
_RULE_SCORES: Topic[Scores] = Topic()
_SPREAD: Topic[Spread] = Topic()


def explorer(workspace: Workspace, name: str, lead: Assessment, scores: ByModel) -> None:
    # Progress bars and notices go below, so that the picture keeps its place and is not remounted.
    picture, decision = st.container(), workspace.decision
    unfolded = st.session_state.setdefault(scoped("cutoff unfolded"), {"models": False, "rules": False})
    # Nothing else has changed then, so a short wait for the ranges saves sending every model's counts twice.
    just_opened = st.session_state.pop(scoped("rules opened"), False)
    with st.container():
        basis = _rule_scores(workspace, name, lead, scores[name]["train"])
        spread = _spread(workspace, lead, basis, wait=just_opened) if basis and unfolded["rules"] else {}
        advice = Advice(basis, _choices(lead, basis, decision), spread) if basis else None

    def told(now: Workspace, message: dict[str, Any]) -> Workspace:
        settings, cutoff = told_decision(now.decision, message), checked_cutoff(message["cutoff"])
        # The rule is applied here, since the costs may have changed in the same breath as the click.
        applies = message["apply"] and settings.out_of_fold == decision.out_of_fold
        if applies and basis and (choice := _choices(lead, basis, settings).get(message["apply"])):
            cutoff = choice.cutoff
        pins = tuple(map(checked_cutoff, message["pins"][:MOST_PINS]))
        return replace(now, cutoff=cutoff, pins=pins, decision=settings)

    def heard(message: dict[str, Any]) -> None:
        was_open = unfolded["rules"]
        unfolded.update({part: bool(message.get("unfolded", unfolded)[part]) for part in unfolded})
        st.session_state[scoped("rules opened")] = unfolded["rules"] and not was_open
        state.change(lambda now: told(now, message))

    data = cutoff_data(
        scores,
        results.colours(workspace),
        lead.model.spec.outcome,
        workspace.cutoff,
        workspace.pins,
        decision=decision,
        advice=advice,
        model=lead.model,
        unfolded=unfolded,
    )
    with picture:
        live_picture(
            "cutoff",
            SCRIPTS,
            STYLES,
            data,
            heard,
            rewording.worded(scored_rows({name: lead}, {name: scores[name]})),
        )


def _choices(lead: Assessment, scores: Scores, decision: Decision) -> dict[Rule, ChosenCutoff]:
    key = _CHOICES.latest(lead, scores, decision.targets)
    return cached(key, lambda: choose_cutoffs(scores, decision))


def _rule_scores(workspace: Workspace, name: str, lead: Assessment, shown: Scores) -> Scores | None:
    """On the training rows `shown`. None while out-of-fold scores are on their way, or cannot be had."""
    if not workspace.decision.out_of_fold:
        return shown
    folded = results.validated(name, lead, despite_test=True)
    rewording.notices(folded.validation_notices)
    if (own := folded.out_of_fold) is None:
        return None
    return cached(_RULE_SCORES.latest(lead, own, shown), lambda: on_rows_of(own, shown))


def _spread(workspace: Workspace, lead: Assessment, scores: Scores, *, wait: bool) -> Spread:
    targets, validation = workspace.decision.targets, workspace.validation
    key = _SPREAD.latest(lead, scores, targets, validation)
    if len(scores.cases) > MOST_ROWS_UNASKED and not asked_for(key, "Show how far each rule's cutoff moves"):
        return {}
    try:
        found = when_ready(
            key,
            lambda progress: bootstrap_spread(lead, scores, targets, validation, progress),
            "Resampling the rules",
            wait=wait,
        )
    except InputError as refusal:
        show.note(f"The rules cannot be resampled. {refusal}")
        return {}
    return found or {}
