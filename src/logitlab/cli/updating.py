"""`--update`: a model recalibrated on the second file, or shrunk."""

from argparse import Namespace

from core.errors import InputError
from core.evaluate.assessment import Assessment
from core.evaluate.updating import SUFFIXES, updated

from .evaluation import external_sampled, validation_of
from .files import external_table_of


def updated_model(name: str, assessment: Assessment, options: Namespace) -> Assessment:
    """A model from --formula has no name to remember."""
    recalibrates = options.update != "shrink"
    if recalibrates and not options.external:
        raise InputError(f"--update {options.update} recalibrates on a second file, so it needs --external.")
    return updated(
        assessment,
        options.update,
        external_table_of(options, assessment.model) if recalibrates else None,
        validation_of(options),
        sampled=external_sampled(options, bool(options.external), assessment),
        name="" if options.formula else name,
    )


def with_update(assessments: dict[str, Assessment], options: Namespace) -> dict[str, Assessment]:
    """`compare` sets the updated models beside their originals; `fit` shows the update after its own."""
    if not options.update or options.command == "fit":
        return assessments
    new = {
        f"{name}, {SUFFIXES[options.update]}": updated_model(name, one, options)
        for name, one in assessments.items()
    }
    return assessments | new if options.command == "compare" else new
