"""Taking back the deletion of a model, a step or bins, without losing what was done since."""

from dataclasses import dataclass, fields, replace

from ..errors import named, quoted
from ..table.additions import first_file
from .reconcile import reconciled_with, unfinished_models
from .step_list import entries_of
from .workspace import SavedModel, Workspace


@dataclass(frozen=True)
class Deletion:
    """The workspace on either side of an edit that deleted a model or a step."""

    before: Workspace
    after: Workspace
    model: SavedModel | None  # None where it was a step, or bins
    summary: str = ""  # where the edit was several steps and labels at once, or a joined or appended table

    @classmethod
    def between(cls, before: Workspace, after: Workspace) -> "Deletion | None":
        """What an edit deleted, if anything."""
        if before.source is not after.source:
            fewer = len(after.source.additions) < len(before.source.additions)
            same_file = first_file(before.source) is first_file(after.source)
            return cls(before, after, None) if fewer and same_file else None
        if len(entries_of(after)) < len(entries_of(before)):
            return cls(before, after, None)
        kept = {model.id for model in (*after.all_models, *after.waiting)}
        gone = [model for model in (*before.all_models, *before.waiting) if model.id not in kept]
        if gone:
            return cls(before, after, gone[0])
        return cls(before, after, None, lost) if (lost := _lost_bins(before, after)) else None

    def describe(self) -> str:
        if self.summary:
            return self.summary
        if self.model:
            return f"Deleted {quoted(self.model.name)}."
        for addition in self.before.source.additions:
            if addition not in self.after.source.additions:
                return f"Removed {quoted(addition.name)}."
        before, after = ([entry.step for entry in entries_of(one)] for one in (self.before, self.after))
        pairs = zip(before, (*after, None), strict=False)
        step = next(old for old, new in pairs if old != new)
        return f"Removed the step {quoted(step.describe().rstrip('.'))}."

    def applies_to(self, now: Workspace) -> bool:
        """Not once later work has built on the deletion."""
        relied_on = ("source", "steps", "waiting_steps", *(() if self.model else self._changed))
        return all(getattr(now, name) == getattr(self.after, name) for name in relied_on)

    def undone(self, now: Workspace) -> Workspace:
        if self.model is None:
            earlier = replace(now, **{name: getattr(self.before, name) for name in self._changed})
            return reconciled_with(unfinished_models(now) | unfinished_models(self.before), earlier)
        # The Model page puts an empty model in the place of the last one.
        stand_in = None if self.after.models else self.after.last_id + 1
        now = replace(now, all_models=tuple(m for m in now.all_models if m.id != stand_in or m.spec.terms))
        spare = now.add_model(self.model.spec, self.model.name).all_models[-1]
        taken = {model.name for model in (*now.all_models, *now.waiting)}
        model = replace(
            self.model,
            name=spare.name if self.model.name in taken else self.model.name,
            colour=spare.colour if self.model.colour in {m.colour for m in now.models} else self.model.colour,
        )
        group = "waiting" if self.model in self.before.waiting else "all_models"
        models = tuple(sorted((*getattr(now, group), model), key=lambda one: one.id))
        restored = replace(now, waiting=models) if group == "waiting" else replace(now, all_models=models)
        restored = restored.at_real_prevalence()
        if now.event and now.event != self.after.event:
            restored = restored.with_event(now.event)
        return restored if group == "waiting" else replace(restored, active_id=model.id)

    @property
    def _changed(self) -> list[str]:
        names = (one.name for one in fields(Workspace))
        return [name for name in names if getattr(self.before, name) != getattr(self.after, name)]


def _lost_bins(before: Workspace, after: Workspace) -> str:
    """In words: the binned predictors that an edit of the active model left out, or the bins set by hand."""
    old, new = before.active, after.active
    if not (old and new and old.id == new.id and old.spec.binned) or before.steps != after.steps:
        return ""
    label = before.table.naming.column
    if left := [label(name) for name in old.spec.binned if name not in new.spec.predictors]:
        return f"Left out {named(left)}."
    kept = {one.column for one in new.spec.bins}
    unset = [label(one.column) for one in old.spec.bins if one.column not in kept]
    return f"Removed your bins for {named(unset)}." if unset else ""
