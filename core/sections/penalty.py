"""How a ridge or lasso penalty shrinks the coefficients, and how it was chosen."""

from collections.abc import Iterator

from ..charts.penalty import deviance_plot, path_plot
from ..explain.model.penalty import path_frame, penalty_verdict
from .blocks import Aggregate, Answer, Block, Chart, Download
from .section import Section
from .subject import Subject


def _blocks(subject: Subject, _: object) -> Iterator[Block]:
    model, path = subject.model, subject.model.path
    if path is None or len(model.params) == 1:
        if subject.medium == "page":
            yield "Add a predictor to see how the penalty shrinks it."
        return
    yield Answer(penalty_verdict(model, path))
    yield Aggregate(
        Chart.of(
            lambda: path_plot(model, path),
            "Coefficients at each penalty",
            "The coefficients at each penalty.",
        )
    )
    if path.folds:
        name = "Cross-validated deviance at each penalty"
        note = f"Lower is better. The band is one standard error over {path.folds} folds."
        yield Aggregate(Chart.of(lambda: deviance_plot(model, path, subject.colour), name, f"{name}.", note))
    yield Download("Download the path", lambda: path_frame(model, path), "Penalty path")


PENALTY = Section(
    name="penalty",
    title="Penalty",
    order=320,
    pages=("model",),
    chapter="estimates",
    of_model=True,
    offered=lambda subject: subject.model.method.shrinks,
    compute=lambda model, _: model.path,
    doing="Tracing the penalty's path",
    blocks=_blocks,
)
