"""One lesson: its live picture and its prose."""

from html import escape
from typing import Any

import streamlit as st

from core.learn.exercises import MOST_TYPED, as_json, checked_state, prepare
from core.learn.lessons import Lesson
from core.learn.material import Exercise, LessonColumn, Material, State, material_of
from core.workspace.workspace import Workspace

from .. import show
from ..live import live_picture
from ..runtime.background import required, when_ready
from ..runtime.cache import Topic
from ..widgets import bound
from .choosing import data_picker

_EXERCISE: Topic[Exercise] = Topic()
_MATERIAL: Topic[Material] = Topic()
_ANSWER: Topic[Any] = Topic()


def picture(lesson: Lesson) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center", key="lesson-bar")
    with bar:
        st.html(f'<h2 class="ll-lesson-title">{escape(lesson.title)}</h2>')
        workspace = data_picker(lesson)
    material = _material(workspace, lesson)
    with bar:
        along = _predictor_picker(lesson, material)
    exercise = required(
        _EXERCISE.key(lesson.name, material, along),
        lambda progress: prepare(lesson.name, material, along, progress),
        "Preparing the lesson",
    )
    _live(lesson, material, exercise)
    show.note(material.describe())
    if lesson.name != "likelihood":  # which fits its own model, and says so itself
        show.notices(notice for notice in material.model.notices if notice.serious)


def _material(workspace: Workspace, lesson: Lesson) -> Material:
    spec, split = workspace.active and workspace.active.spec, None if lesson.splits else workspace.split
    choices = workspace.outcome, workspace.event, workspace.reserved, workspace.design, spec, split
    return required(
        _MATERIAL.key(workspace.table, choices),
        lambda _: material_of(workspace, whole=lesson.splits),
        "Fitting the lesson's model",
    )


def _predictor_picker(lesson: Lesson, material: Material) -> LessonColumn:
    by_name = {one.name: one for one in sorted(material.predictors, key=lambda one: one.binary)}
    example = (name for name, one in by_name.items() if one.column == lesson.along)
    wishes = (st.session_state.get("learn predictor"), *example, *by_name)
    name = next(wish for wish in wishes if wish in by_name)
    if lesson.along and len(by_name) > 1:
        bound(
            st.selectbox,
            "Predictor",
            name,
            lambda chosen: st.session_state.update({"learn predictor": chosen}),
            key="lesson predictor",
            options=list(by_name),
            width=230,
        )
    return by_name[name]


def _live(lesson: Lesson, material: Material, exercise: Exercise) -> None:
    key, subject = f"learn state {lesson.name}", str(id(exercise))
    kept, state = st.session_state.get(key, (None, None))
    if kept is not exercise:
        state = exercise.start

    def keep(message: dict[str, Any]) -> None:
        if message["subject"] == subject:
            st.session_state[key] = exercise, checked_state(exercise, message["state"])

    # A slow answer shows its progress below the picture, which therefore stays mounted.
    place = st.container()
    data = {
        "subject": subject,
        "task": lesson.task,
        "classes": material.class_names,
        "mostTyped": MOST_TYPED,
        "picture": exercise.picture,
        "start": exercise.start,
        "state": state,
        "answer": _answer(exercise, state),
    }
    with place:
        live_picture(
            f"lesson_{lesson.name}",
            ("kit.js", "lessons/parts.js", "lessons/plot.js", f"lessons/{lesson.name}.js"),
            ("lessons/lessons.css",),
            {name: as_json(part) for name, part in data.items()},
            keep,
            material.describe(),
        )


def _answer(exercise: Exercise, state: State) -> object:
    """Only the latest is kept, so that a long play does not crowd the user's fits out of memory."""
    key = _ANSWER.latest(None, exercise, tuple(state.items()))
    return when_ready(key, lambda _: exercise.answer(state), "Working through every row")


def prose(lesson: Lesson) -> None:
    paragraphs = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in lesson.prose)
    st.html(f'<div class="ll-prose">{paragraphs}</div>')
