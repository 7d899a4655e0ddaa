"""Sentences about several models, each said once."""

from collections.abc import Iterable, Iterator, Mapping

from ..errors import named


def attributed(by_model: Mapping[str, Iterable[str]], *, always: bool = False) -> Iterator[str]:
    """Each after the names of its models, unless it holds for them all. `always` names them even then."""
    names: dict[str, list[str]] = {}
    for name, sentences in by_model.items():
        for sentence in filter(None, sentences):
            names.setdefault(sentence, []).append(name)
    for sentence, concerned in names.items():
        yield f"{named(concerned)}: {sentence}" if always or len(concerned) < len(by_model) else sentence
