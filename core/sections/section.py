"""A section: one analysis, composed once. Any that a module of this package defines is found."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Generic, Literal, TypeVar

from ..errors import InputError, quoted
from ..explain.rows_shown import fitted_rows, scored_rows
from ..jobs import Progress
from .blocks import Block
from .subject import Subject

Result = TypeVar("Result")
Page = Literal["model", "diagnose", "compare", "cutoff", "roc"]
Record = Mapping[str, object]


@dataclass(frozen=True, eq=False, kw_only=True)
class Section(Generic[Result]):
    name: str  # as in `--show NAME`
    title: str
    order: int  # on a page, in a report and in a command's output
    blocks: Callable[[Subject, Result], Iterable[Block]]
    record: Callable[[Subject, Result], Record] | None = None  # its JSON keys; `--show` needs them

    # The slow part, `compute(*inputs, progress)`. It sees nothing else, so a result is reused exactly
    # while its inputs stay the same. Without one the result is None.
    inputs: Callable[[Subject], tuple[Hashable, ...]] = lambda subject: (subject.model,)
    compute: Callable[..., Result] | None = None
    doing: str = "Working it out"  # beside the progress bar

    pages: tuple[Page, ...] = ()
    tab: str = ""  # where it shares one; otherwise its tab has its title
    chapter: str = ""  # a name for `--section`; a new one makes a new chapter
    unasked: bool = False  # `fit` prints it without `--show`
    of_model: bool = False  # it depends only on the subject's `model_basis`

    offered: Callable[[Subject], object] = lambda subject: True  # where not, nothing mentions it
    why_not: Callable[[Subject], str] = lambda subject: ""  # where it is offered, but does not apply
    lack: str = ""  # a report's sentence before the reason

    @property
    def absence(self) -> str:
        return self.lack or f"{quoted(self.title)} is left out."

    def rows_shown(self, subject: Subject) -> str:
        """For a chart that names none: the rows chosen on a page that scores them, else those fitted."""
        if {"roc", "cutoff"}.isdisjoint(self.pages):
            return fitted_rows(subject.assessments)
        shown = {name: {subject.rows: one} for name, one in subject.shown.items()}
        return scored_rows(subject.assessments, shown)

    def checked_inputs(self, subject: Subject) -> tuple[Hashable, ...]:
        if why := self.why_not(subject):
            raise InputError(why)
        return self.inputs(subject)

    def computed(self, inputs: tuple[Hashable, ...], progress: Progress) -> Result:
        return self.compute(*inputs, progress) if self.compute else None  # type: ignore[return-value]

    def result(self, subject: Subject) -> Result:
        """Computed, or refused, once for all that share a `compute`. A page runs `computed` as a job."""
        key = self.compute, self.checked_inputs(subject)
        if key not in subject.results:
            try:
                subject.results[key] = self.computed(key[1], subject.progress)
            except InputError as refusal:
                subject.results[key] = refusal
        if isinstance(found := subject.results[key], InputError):
            raise found
        result: Result = found
        return result

    def attempt(self, subject: Subject) -> Result | None:
        """The result, or None where the section is not offered or is refused."""
        try:
            return self.result(subject) if self.offered(subject) else None
        except InputError:
            return None


def needs_one_score(what: str) -> Callable[[Subject], str]:
    """A `why_not` for models with several probabilities, or none. `what` is as in "Calibration needs"."""

    def why_not(subject: Subject) -> str:
        why = subject.model.why_no_single_score
        return why and f"{what} one probability a row. {why}"

    return why_not


@cache
def all_sections() -> dict[str, Section[Any]]:
    """By name, in order."""
    package = import_module(__package__)
    modules = (import_module(f"{__package__}.{found.name}") for found in iter_modules(package.__path__))
    found = {one for module in modules for one in vars(module).values() if isinstance(one, Section)}
    by_name = {one.name: one for one in sorted(found, key=lambda one: (one.order, one.name))}
    if len(by_name) < len(found):
        raise ValueError("Two sections have the same name.")
    return by_name
