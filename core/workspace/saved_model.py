"""A model as a workspace keeps it."""

from dataclasses import dataclass, replace

from ..design.terms import Term
from ..model.grouping import spec_in_groups
from ..model.spec import Spec


@dataclass(frozen=True)
class SavedModel:
    """A named specification. It holds no fit."""

    id: int  # never reused within a workspace
    name: str
    spec: Spec
    colour: int  # an index into the palette
    typed: str = ""  # the formula as the user typed it, until a click changes the terms
    own_prevalence: bool = False  # it came with a prevalence, or none, that is not the data set's
    earlier_terms: tuple[Term, ...] = ()  # from before the design took some of their columns, until an edit
    had_intercepts: bool = False  # random ones, which return with a design that can take them

    @property
    def formula(self) -> str:
        return self.typed or self.spec.formula

    def with_spec(self, spec: Spec, typed: str = "") -> "SavedModel":
        if self.spec.updates:  # so that it is refused as outdated, and never silently the original again
            spec = replace(spec, updates=self.spec.updates)
        same_formula = spec.formula == self.spec.formula
        if not same_formula or (spec.method, spec.penalty) != (self.spec.method, self.spec.penalty):
            spec = spec.renewed()  # it is no longer the model that was saved
        changed = replace(
            self, spec=spec, had_intercepts=self.had_intercepts and spec.method == self.spec.method
        )
        if same_formula:
            return replace(changed, typed=typed or self.typed)
        return replace(changed, typed=typed, earlier_terms=())

    def in_groups(self, column: str | None) -> "SavedModel":
        spec = spec_in_groups(self.spec, column)
        return self if spec is self.spec else replace(self, spec=spec)
