"""The workspace: all that a user has done with one data set, as one frozen value."""

import itertools
from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd

from ..errors import InputError, quoted
from ..evaluate.decision import Decision
from ..evaluate.validation import Validation
from ..infer.changes import Choices
from ..lazy import cached_property
from ..model import editing
from ..model.grouping import split_in_groups
from ..model.imputing import pooling_supplied
from ..model.methods import method_named
from ..model.scoring_model import ScoringModel
from ..model.spec import Spec
from ..model.specifying import starting_spec
from ..predict.stored_model import StoredModel
from ..prepare.replay import labels_after, prepared, relatives, rows_without_outcome, running_order
from ..prepare.stacked import likely_unstack, numbering_columns
from ..prepare.steps import Preparation
from ..table.outcome import coded_event
from ..table.profile import ColumnProfile, guess_outcome, guess_split
from ..table.reading.record import labelled_event
from ..table.references import ColumnName, OutcomeLevel
from ..table.split import GroupSplit, Split
from ..table.table import Table
from .labels import Labels, labelled
from .prevalence import Prevalence, complement, why_uncorrected, within_subset
from .report_choices import ReportChoices
from .saved_model import SavedModel as SavedModel
from .settings import Overwritten
from .study_design import StudyDesign, has_intercepts
from .waiting import WaitingChoices, WaitingStep

MOST_NAME_CHARACTERS = 60
NO_DATA = "This project was saved without its data, so its models can only score new cases."


def has_event(spec: Spec) -> bool:
    """Whether its event is a value of the outcome column: not so with trials or several classes."""
    return method_named(spec.method).single_score and not spec.has_trials


@dataclass(frozen=True)
class Workspace:
    source: Table
    steps: tuple[Preparation, ...] = ()  # in the order added
    outcome: ColumnName | None = None
    event: OutcomeLevel | None = None  # None until the coding or the user says which
    split: Split | None = None
    all_models: tuple[SavedModel, ...] = ()  # those of other outcomes wait here for their turn
    active_id: int = 0
    last_id: int = 0
    cutoff: float = 0.5
    pins: tuple[float, ...] = ()  # cutoffs kept for comparison
    decision: Decision = field(default_factory=Decision)
    validation: Validation = field(default_factory=Validation)
    contrasts: Choices = field(default_factory=Choices)  # the units and values that odds ratios compare
    left_out: tuple[ColumnName, ...] = ()  # columns that are never offered as predictors
    waiting: tuple[SavedModel, ...] = ()  # models that the table does not suit; they return when it does
    external: Table | None = None  # a second file, laid out like the source, to validate on
    fits: tuple[tuple[int, StoredModel], ...] = ()  # by model id, in a project saved without its data
    prevalences: tuple[Prevalence, ...] = ()  # the real ones, at most one an outcome
    external_sampled: bool = False  # the second file was sampled by outcome too
    waiting_steps: tuple[WaitingStep, ...] = ()
    waiting_choices: WaitingChoices = field(default_factory=WaitingChoices)
    overwritten: tuple[Overwritten, ...] = ()
    design: StudyDesign = field(default_factory=StudyDesign)  # how the rows were collected
    report: ReportChoices = field(default_factory=ReportChoices)
    labels: Labels = ()  # the user's own

    def __post_init__(self) -> None:
        """Hands the groups to every model and to a random split, so that no edit can leave one out."""
        settle = partial(object.__setattr__, self)
        of_split = self.split.column if isinstance(self.split, GroupSplit) else None
        named = of_split or self.validation.group_column
        if self.design.group is None and named and named not in self.design.columns:
            settle("design", self.design.grouped_by(named))
        design = self.design.in_force
        settle("split", split_in_groups(self.split, design.group, design.strata))
        for name in ("all_models", "waiting"):
            settle(name, tuple(model.in_groups(design.group) for model in getattr(self, name)))

    @property
    def group_column(self) -> str | None:
        """The column that groups the rows: a person, a site, a matched set or a survey's cluster."""
        return self.design.in_force.group

    def with_cluster(self, column: str | None) -> "Workspace":
        """Says which column groups the rows, or that none does."""
        return self.with_design(self.design.grouped_by(column))

    def follows_design(self, model: SavedModel) -> bool:
        """Not so for one that was saved with weights or groups of its own."""
        if not self.has_data:  # which cannot tell a count of events from a category
            return model.spec.weighting == self.design.weighting
        return self.design.in_force.is_followed_by(self.table, model.spec)

    def with_design(self, design: StudyDesign, *, everywhere: bool = False) -> "Workspace":
        """Says how the rows were collected. Models, the split and the folds follow.

        A model with an answer of its own keeps it, unless `everywhere` or there are strata, without
        which a cluster's number means nothing.
        """
        if self.outcome in design.columns:
            raise InputError(f"{quoted(str(self.outcome))} is the outcome, so it cannot have this role too.")
        old, new = self.design.in_force, design.in_force

        def followed(model: SavedModel) -> SavedModel:
            if not (everywhere or new.strata or self.follows_design(model)):
                return model
            spec, terms = model.spec, model.earlier_terms or model.spec.terms
            kept = new.terms_left(self.table, terms, spec, old)
            spec = spec if kept == spec.terms else editing.with_terms(spec, kept)
            mixed = model.had_intercepts or has_intercepts(spec)
            spec = new.applied(self.table, new.regrouped(spec, old, mixed=mixed), self._event_of(spec))
            return replace(
                model.with_spec(spec),
                earlier_terms=() if kept == terms else terms,
                had_intercepts=mixed and not has_intercepts(spec),
            )

        models, waiting = (tuple(map(followed, group)) for group in (self.all_models, self.waiting))
        split, validation = self.split, self.validation
        if new.group != old.group or design == self.design:  # said again, it mends a split that parts groups
            split = new.resplit(split, old)
            if new.group is None or validation.group_column == old.group != new.group:
                validation = replace(validation, group_column=None)
        changed = replace(
            self, design=design, split=split, validation=validation, all_models=models, waiting=waiting
        )
        return changed.at_real_prevalence()

    def _event_of(self, spec: Spec) -> str | None:
        return self.event if spec.outcome == self.outcome else None

    @classmethod
    def guessed(cls, table: Table, profiles: dict[str, ColumnProfile]) -> "Workspace":
        """A workspace for a new table, with the likely outcome and split filled in."""
        stacked = likely_unstack(table.frame)
        workspace = cls(table, (stacked,) if stacked else (), split=guess_split(profiles))
        outcome = guess_outcome(profiles)
        return workspace if outcome is None else workspace.with_outcome(profiles[outcome])

    @property
    def has_data(self) -> bool:
        return not self.fits

    @cached_property
    def table(self) -> Table:
        if not self.has_data:
            return labelled(labels_after(self.source, running_order(self.steps)), self.labels)
        return labelled(prepared(self.source, self.steps), self.labels)

    def stored(self, model: SavedModel) -> StoredModel:
        """Only in a project without data."""
        return dict(self.fits)[model.id]

    def scoring_model(self, model: SavedModel) -> ScoringModel:
        """Only in a project without data. With data, fit the model and take its `scoring`."""
        return self.stored(model).scoring_model(model.spec, self.table)

    @property
    def models(self) -> tuple[SavedModel, ...]:
        """The models of the current outcome."""
        return tuple(model for model in self.all_models if model.spec.outcome == self.outcome)

    @property
    def active(self) -> SavedModel | None:
        models = self.models
        return next((m for m in models if m.id == self.active_id), models[-1] if models else None)

    @property
    def reserved(self) -> tuple[str, ...]:
        """No predictors: the split's and the groups' columns, those left out, and the outcome's kin."""
        split = self.split.columns if self.split else ()
        numbering = numbering_columns(self.steps)
        kin = relatives(self.table.steps, self.outcome) if self.outcome else ()
        return tuple(
            dict.fromkeys(
                name
                for name in (
                    *split,
                    *self.design.columns,
                    *self.validation.columns,
                    *self.left_out,
                    *kin,
                    *numbering,
                )
                if name in self.table.frame
            )
        )

    @cached_property
    def cases_to_score(self) -> pd.DataFrame:
        """The prepared rows that have no outcome."""
        if not self.outcome:
            return self.table.frame.iloc[:0]
        return rows_without_outcome(self.source, self.steps, self.outcome)

    def model(self, model_id: int) -> SavedModel:
        return next(model for model in self.all_models if model.id == model_id)

    def with_outcome(self, profile: ColumnProfile) -> "Workspace":
        earlier = (
            m.spec.event for m in self.all_models if m.spec.outcome == profile.name and has_event(m.spec)
        )
        coded = coded_event(list(profile.two_levels))
        if profile.two_levels and not coded and profile.name in self.source.frame:
            coded = labelled_event(self.source, profile.name)
        event = next(earlier, coded if coded in profile.two_levels else None)
        return replace(self, outcome=profile.name, event=event)

    def with_event(self, event: str) -> "Workspace":
        """The event belongs to the outcome, so all of its models follow."""

        def turned(model: SavedModel) -> SavedModel:
            spec = model.spec
            if model not in self.models or not has_event(spec) or spec.event == event:
                return model
            own = None if spec.prevalence is None else complement(spec.prevalence)
            typed = tuple((key, 0.0 - value) for key, value in spec.coefficients)
            updates = tuple(replace(one, intercept=0.0 - one.intercept) for one in spec.updates)
            spec = replace(spec, event=event, prevalence=own, coefficients=typed, updates=updates)
            return self._corrected(replace(model, spec=spec))

        return replace(self, event=event, all_models=tuple(map(turned, self.all_models)))

    def prevalence_of(self, spec: Spec) -> float | None:
        """How common this model's event really is in the whole data set, if the user has said."""
        given = (one.of_event(self.table, spec) for one in self.prevalences if one.outcome == spec.outcome)
        return next(given, None)

    @property
    def prevalence(self) -> float | None:
        """Of the active model's event."""
        return self.prevalence_of(self.active.spec) if self.active else None

    def with_prevalence(self, spec: Spec, share: float | None, *, everywhere: bool = False) -> "Workspace":
        """Sets how common this model's event really is, and all models of its outcome follow.

        One that came with a prevalence of its own keeps it, unless `everywhere`.
        """
        others = tuple(one for one in self.prevalences if one.outcome != spec.outcome)
        given = () if share is None else (Prevalence(spec.outcome, spec.event, share),)
        models = (
            replace(m, own_prevalence=False)
            if m.spec.outcome == spec.outcome and (everywhere or m.spec.prevalence is None)
            else m
            for m in self.all_models
        )
        return replace(self, prevalences=(*others, *given), all_models=tuple(models)).at_real_prevalence()

    def at_real_prevalence(self) -> "Workspace":
        """With every model brought in line, after a change to the table or to the list of models."""
        return replace(self, all_models=tuple(map(self._corrected, self.all_models)))

    def corrected(self, spec: Spec) -> Spec:
        """At the real prevalence of its rows, where there is one and it can take it."""
        share = self.prevalence_of(spec)
        if share is not None:
            share = None if why_uncorrected(spec) else within_subset(self.table, spec, share)
        return spec if share == spec.prevalence else replace(spec, prevalence=share)

    def _corrected(self, model: SavedModel) -> SavedModel:
        if model.own_prevalence or not self.has_data:
            return model
        return replace(model, spec=self.corrected(model.spec))

    def add_model(self, spec: Spec, name: str = "", typed: str = "") -> "Workspace":
        """The new model becomes the active one."""
        if not self.has_data:
            raise InputError(NO_DATA)
        return self._learning_from(spec)._add_model(spec, name, typed)

    def _learning_from(self, spec: Spec) -> "Workspace":
        """A new model may be the first to say how the rows were collected."""
        said = StudyDesign.of(spec)
        if said == self.design or not said.columns:
            return self
        if said.strata or not (self.design.columns or (said.weighting and self.all_models)):
            return self.with_design(said)
        is_news = said.group and not self.group_column and said.group not in self.design.columns
        return self.with_cluster(said.group) if is_news else self

    def designed(self, spec: Spec) -> Spec:
        """A new model under the data set's design, unless it comes with weights or groups of its own."""
        design = self.design.in_force
        own = spec.weighting not in (None, design.weighting) or spec.own_group_column not in (
            None,
            design.group,
        )
        if own and not design.strata:
            return spec
        spec = spec if spec.groups and not design.strata else design.regrouped(spec, design)
        return design.applied(self.table, spec, self._event_of(spec))

    def _add_model(self, spec: Spec, name: str, typed: str) -> "Workspace":
        taken = {model.name for model in (*self.all_models, *self.waiting)}
        stem = name[: MOST_NAME_CHARACTERS - 5]
        if name:
            names = itertools.chain([stem], (f"{stem} ({number})" for number in itertools.count(2)))
        else:
            names = itertools.chain(f"Model {number}" for number in itertools.count(len(self.all_models) + 1))
        used = {m.colour for m in (*self.all_models, *self.waiting) if m.spec.outcome == spec.outcome}
        colour = next(index for index in itertools.count() if index not in used)
        formula, spec = (
            spec.formula,
            spec if spec.updates else pooling_supplied(self.table, self.designed(spec.renewed())),
        )
        typed = typed if spec.formula == formula else ""
        model = SavedModel(self.last_id + 1, next(n for n in names if n not in taken), spec, colour, typed)
        own = spec.prevalence is not None and self.prevalence_of(spec) is None
        model = self._corrected(replace(model, own_prevalence=own))
        return replace(self, all_models=(*self.all_models, model), active_id=model.id, last_id=model.id)

    def add_fresh_model(self) -> "Workspace":
        """Without terms or options, but with what the active model says about the data set."""
        if self.active is None:
            return self.add_model(starting_spec(self.table, str(self.outcome), self.event))
        spec = self.active.spec
        if spec.has_trials:
            fresh = Spec(spec.outcome, spec.event, weighting=spec.weighting)
        elif has_event(spec):
            fresh = starting_spec(self.table, spec.outcome, spec.event)
        else:  # whether the classes have an order, and which, is a fact about the outcome
            fresh = Spec(spec.outcome, spec.event, method=spec.method, levels=spec.levels)
        return self.add_model(fresh)

    def edit_model(self, model_id: int, spec: Spec, typed: str = "") -> "Workspace":
        model = self.model(model_id)
        design = self.design.told_by(spec, model.spec)
        changed = self if design == self.design else self.with_design(design)
        if changed is not self or self.follows_design(model):
            formula, spec = (
                spec.formula,
                changed.design.in_force.applied(self.table, spec, self._event_of(spec)),
            )
            typed = typed if spec.formula == formula else ""
        return changed._with_model(changed._corrected(model.with_spec(spec, typed)))

    def rename_model(self, model_id: int, name: str) -> "Workspace":
        name = " ".join(name.split())
        if not 0 < len(name) <= MOST_NAME_CHARACTERS:
            raise InputError(f"A model's name needs 1 to {MOST_NAME_CHARACTERS} characters.")
        if any(model.name == name and model.id != model_id for model in (*self.all_models, *self.waiting)):
            raise InputError(f"Another model is already named {quoted(name)}.")
        return self._with_model(replace(self.model(model_id), name=name))

    def delete_model(self, model_id: int) -> "Workspace":
        return replace(
            self,
            all_models=tuple(m for m in self.all_models if m.id != model_id),
            waiting=tuple(m for m in self.waiting if m.id != model_id),
        )

    def _with_model(self, changed: SavedModel) -> "Workspace":
        return replace(self, all_models=tuple(changed if m.id == changed.id else m for m in self.all_models))
