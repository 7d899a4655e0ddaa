"""The glossary: each statistic's name and one sentence of help, for pages and reports alike."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Definition(NamedTuple):
    name: str
    help: str


GLOSSARY = {
    key: Definition(*entry)
    for topic in sorted(Path(__file__).parent.glob("*.toml"))
    for key, entry in tomllib.loads(topic.read_text("utf-8")).items()
}
