"""Which lesson, on which data. The address holds both, so that it can be handed out."""

import streamlit as st

from core.learn.lessons import LESSONS, Lesson
from core.learn.limits import made_up_trial
from core.samples import SAMPLES, open_sample
from core.workspace.workspace import Workspace

from .. import show
from ..model.published import entry_button
from ..runtime import state
from ..runtime.cache import Topic, cached
from ..widgets import bound, button

EXAMPLE, OWN = "example", "mine"

_SAMPLE: Topic[Workspace] = Topic()


def choose(what: str, choice: str | None) -> None:
    """`what` is "lesson" or "data". Clicking the open lesson's tab gives None."""
    if choice is not None:
        st.query_params[what] = choice


def _chosen(what: str, choices: list[str], otherwise: str) -> str:
    """What the address says, or else what was chosen last."""
    key = f"learn {what}"
    asked = (st.query_params.get(what), st.session_state.get(key), otherwise)
    st.session_state[key] = choice = next(one for one in asked if one in choices)
    if choice == EXAMPLE:
        st.query_params.pop(what, None)
    elif asked[0] != choice:
        st.query_params[what] = choice
    return str(choice)


def lesson_tabs() -> Lesson:
    asked = st.query_params.get("lesson")
    name = _chosen("lesson", list(LESSONS), next(iter(LESSONS)))
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.title("Learn", anchor=False, width="content")
        bound(
            st.segmented_control,
            "Lesson",
            name,
            lambda choice: choose("lesson", choice),
            key="lesson",
            options=list(LESSONS),
            format_func=lambda one: f"**{list(LESSONS).index(one) + 1}** {LESSONS[one].tab}",
            label_visibility="collapsed",
            wrap=True,
        )
        if asked not in (None, name):
            show.note(f"There is no lesson named “{asked}”, so this is another.")
    return LESSONS[name]


def data_picker(lesson: Lesson) -> Workspace:
    """A sample chosen here is the lesson's own copy: the user's workspace stays as it is."""
    own = now if (now := state.current()) and now.has_data else None
    labels = {
        EXAMPLE: "The lesson's example",
        **({OWN: f"My data: {own.table.name}"} if own else {}),
        **{name: f"Sample: {sample.title}" for name, sample in SAMPLES.items()},
    }
    choice = _chosen("data", list(labels), EXAMPLE)
    by_label = {label: name for name, label in labels.items()}
    bound(
        st.selectbox,
        "Data",
        labels[choice],
        lambda label: choose("data", by_label[label]),
        key="lesson data",
        options=list(by_label),
        width=240,
    )
    if own and choice == OWN:
        return own
    name = lesson.sample if choice == EXAMPLE else choice
    return cached(_SAMPLE.key(name), lambda: open_sample(name) if name else made_up_trial())


def unsuitable(reason: str) -> None:
    show.error(f"This lesson cannot use these data. {reason}")
    button("Use the lesson's example", choose, "data", EXAMPLE, type="primary")


def way_on(lesson: Lesson) -> None:
    later = list(LESSONS.values())[list(LESSONS).index(lesson.name) + 1 :]
    with st.container(horizontal=True, vertical_alignment="center"):
        if later:
            button(f"Next: {later[0].title}", choose, "lesson", later[0].name)
        else:
            show.link("model", "Build a model of your own")
        if not ((now := state.current()) and now.has_data):
            show.link("data", "Open a file to try this on your own data")
        elif lesson.name == "likelihood":
            entry_button()
