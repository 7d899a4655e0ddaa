"""An update: a straight line that turns a model's log-odds into new ones."""

from dataclasses import dataclass, field
from typing import Literal

from ..errors import counted, quoted
from ..table.overlap import Fingerprint

UpdateKind = Literal["intercept", "slope", "shrink"]


@dataclass(frozen=True)
class Update:
    kind: UpdateKind
    intercept: float  # for the sample's log-odds, before any shift to a real prevalence. 0 with "shrink"
    slope: float
    origin: str  # the name that the model had, if any
    size: int  # the rows of the second file, or the bootstrap draws
    original: tuple[float, ...]  # a summary of the fit that it is for, which shows when that has changed
    file: str = ""
    rows: Fingerprint = field(default_factory=Fingerprint)  # of those that it was estimated on

    @property
    def sentence(self) -> str:
        whose = f"of {quoted(self.origin)}" if self.origin else "of the original model"
        if self.kind == "shrink":
            return (
                f"The coefficients {whose} were multiplied by {self.slope:.3f}, the calibration slope from "
                f"{counted(self.size, 'bootstrap draw')}, and the intercept was estimated again."
            )
        where = f"on {counted(self.size, 'row')} of {quoted(self.file)}"
        if self.kind == "intercept":
            return f"The intercept {whose} was recalibrated {where}."
        return (
            f"The intercept and slope {whose} were recalibrated {where}, which multiplied its "
            f"coefficients by {self.slope:.3f}."
        )
