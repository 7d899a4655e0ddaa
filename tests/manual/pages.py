"""The manual's pages, parsed as a Markdown viewer would."""

from tests.support import ROOT
from ui.help.manual import parse

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "data" / "README.md"]
PAGES += sorted((ROOT / "docs").rglob("*.md"))


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def tokens_of(page):
    return parse(page.read_text("utf-8"))
