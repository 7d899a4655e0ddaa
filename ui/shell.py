"""What surrounds every page: navigation, styles, the sidebar, links to samples, and errors."""

from contextvars import ContextVar
from functools import cache
from pathlib import Path

import streamlit as st

from core.errors import InputError
from core.web.assets import bundle

from . import show, undo
from .data.opening import welcome
from .data.recent import offer_to_resume
from .data.samples import follow_sample_link
from .help.links import help_link
from .runtime import bounds, clicks, inbox, keeping, libraries, pending, state, visits
from .runtime.privacy import keep_uploads_in_memory, stop_address_lookups

FOLDER = Path(__file__).parent

# By group: (file and URL, title, icon).
PAGES = {
    "Prepare": [("data", "Data", "table"), ("explore", "Explore", "query_stats")],
    "Fit": [
        ("model", "Model", "function"),
        ("diagnose", "Diagnose", "stethoscope"),
        ("compare", "Compare", "balance"),
    ],
    "Evaluate": [("cutoff", "Cutoff", "tune"), ("roc", "ROC", "show_chart")],
    "Use": [
        ("predict", "Predict", "online_prediction"),
        ("scorecard", "Scorecard", "scoreboard"),
        ("report", "Report", "description"),
    ],
    "Learn": [("learn", "Learn", "school")],
}

_in_shell = ContextVar("in_shell", default=False)


def enter_page() -> None:
    """Every page calls this first. A cold server runs a deep-linked page without app.py."""
    if not _in_shell.get():
        run_app()
        st.stop()


def run_app() -> None:
    stop_address_lookups()
    keep_uploads_in_memory()
    st.set_page_config(None, str(FOLDER / "icon.svg"), "wide")
    groups = {group: [_page(*entry) for entry in entries] for group, entries in PAGES.items()}
    # The Data page is at the root, but /data is what people guess.
    alias = st.Page(lambda: None, title="Data", url_path="data", visibility="hidden")
    groups["Prepare"].append(alias)
    page = st.navigation(groups, expanded=True)
    if page is alias:
        st.switch_page(groups["Prepare"][0], query_params=st.query_params.to_dict())
    st.set_page_config(f"{page.title} · Logit Lab")
    st.logo(str(FOLDER / "logo.svg"), size="large", icon_image=str(FOLDER / "icon.svg"))
    st.html(f"<style>{bundle('base.css')}{_app_styles()}</style>")
    show.download_tools()
    st.session_state.update({"page": page.url_path, "jobs shown": []})
    inside = _in_shell.set(True)
    try:
        with bounds.page_run():
            _draw(page)
    except InputError as error:
        show.error(str(error))
    finally:
        _in_shell.reset(inside)
        libraries.start_loading()


def _draw(page: st.Page) -> None:
    visits.register()
    inbox.make_edits()
    follow_sample_link()
    keeping.follow_launcher_link()
    keeping.resume()
    pending.follow()
    clicks.answer_browser()
    keeping.meet_browser()
    if workspace := state.current():
        from .sidebar import summary

        with st.sidebar:
            summary(workspace)
    # Always there, so that a refusal does not shift the page and remount what is below it.
    banner = st.empty()
    if refusal := state.refusal():
        with banner:
            show.error(refusal)
    keeping.show_save_failure()
    undo.offer()
    offer_to_resume()
    help_link(page.url_path, has_work=state.current() is not None)
    _run(page)


def _run(page: st.Page) -> None:
    workspace = state.current()
    if workspace is None and not page.url_path:
        welcome()
        return
    (libraries.load if page.url_path else libraries.load_app)()
    if workspace and not workspace.has_data and page.url_path not in ("", "learn"):
        from . import without_data

        without_data.page(workspace, page.url_path, page.title)
    else:
        page.run()


@cache
def _app_styles() -> str:
    return "".join(sheet.read_text("utf-8") for sheet in sorted(FOLDER.rglob("*.css")))


def _page(name: str, title: str, icon: str) -> st.Page:
    script, is_root = FOLDER.parent / "pages" / f"{name}.py", name == "data"
    # The root page reserves a path that it is not served at, and its alias needs "data".
    path = "start" if is_root else name
    return st.Page(script, title=title, icon=f":material/{icon}:", url_path=path, default=is_root)
