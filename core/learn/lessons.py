"""The lessons' names and prose, and which lesson explains which statistic."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Lesson:
    name: str
    tab: str
    title: str
    explains: list[str]  # glossary keys
    task: str
    prose: list[str]
    sample: str | None = None  # the example that it opens on; without one, a made-up trial
    along: str | None = None  # the example's predictor, where the picture runs along one
    splits: bool = False  # it makes its own test rows, so it takes the whole table

    @property
    def link(self) -> str:
        """Relative to any page of the app."""
        return f"learn?lesson={self.name}"


LESSONS = {
    name: Lesson(name, **entry)
    for name, entry in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}
EXPLAINED_BY = {key: lesson for lesson in LESSONS.values() for key in lesson.explains}
