"""Text with some of it in italics. It has no markup, so a user's text inside it stays text."""

from collections.abc import Callable, Iterable

Run = tuple[str, bool]  # some text, and whether it is in italics


class Italicised(str):
    """Whatever does not ask for its `runs` takes it for plain text."""

    runs: tuple[Run, ...]

    @classmethod
    def of(cls, runs: Iterable[Run]) -> "Italicised":
        kept = tuple(run for run in runs if run[0])
        text = cls("".join(part for part, _ in kept))
        text.runs = kept
        return text


def runs_of(text: str) -> tuple[Run, ...]:
    return text.runs if isinstance(text, Italicised) else ((text, False),)


def italic(text: str) -> str:
    return Italicised.of([(text, True)])


def chained(*parts: str, between: str = "") -> str:
    """As `between.join` of those that are not empty, keeping their italics."""
    runs = [run for part in parts if part for run in ((between, False), *runs_of(part))]
    return Italicised.of(runs[1:])


def rewritten(text: str, rewrite: Callable[[str], str]) -> str:
    if not isinstance(text, Italicised):
        return rewrite(text)
    return Italicised.of((rewrite(part), slanted) for part, slanted in text.runs)
