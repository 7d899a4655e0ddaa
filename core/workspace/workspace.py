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
from ..model.grouping import spec_in_groups, split_in_groups
from ..model.methods import method_named
from ..model.rules import why_impossible
from ..model.scoring_model import ScoringModel
from ..model.spec import Spec
from ..model.specifying import starting_spec
from ..predict.stored_model import StoredModel
from ..prepare.replay import labels_after, prepared, relatives, rows_without_outcome, running_order
from ..prepare.steps import Preparation
from ..table.outcome import coded_event
from ..table.profile import ColumnProfile, guess_outcome, guess_split
from ..table.reading.record import labelled_event
from ..table.references import ColumnName, OutcomeLevel
from ..table.split import GroupSplit, RandomSplit, Split
from ..table.table import Table
from .labels import Labels, labelled
from .prevalence import Prevalence, complement, why_uncorrected, within_subset
from .report_choices import ReportChoices
from .waiting import WaitingChoices, WaitingStep

MOST_NAME_CHARACTERS = 60
NO_DATA = "This project was saved without its data, so its models can only score new cases."


@dataclass(frozen=True)
class SavedModel:
    """A named specification. It holds no fit."""

    id: int  # never reused within a workspace
    name: str
    spec: Spec
    colour: int  # an index into the palette
    typed: str = ""  # the formula as the user typed it, until a click changes the terms
    own_prevalence: bool = False  # it came with a prevalence, or none, that is not the data set's

    @property
    def formula(self) -> str:
        return self.typed or self.spec.formula

    def with_spec(self, spec: Spec, typed: str = "") -> "SavedModel":
        same_formula = spec.formula == self.spec.formula
        if not same_formula or (spec.method, spec.penalty) != (self.spec.method, self.spec.penalty):
            spec = spec.renewed()  # it is no longer the model that was saved
        return replace(self, spec=spec, typed=typed or (self.typed if same_formula else ""))

    def in_groups(self, column: str | None) -> "SavedModel":
        spec = spec_in_groups(self.spec, column)
        return self if spec is self.spec else replace(self, spec=spec)


def has_event(spec: Spec) -> bool:
    """Whether its event is a value of the outcome column: not so with trials or several classes."""
    return method_named(spec.method).single_score and not spec.has_trials


@dataclass(frozen=True)
class Settings:
    """The parts of a workspace that a step can change. Those that it did not change are None."""

    outcome: ColumnName | None = None
    event: OutcomeLevel | None = None
    split: Split | None = None
    decision: Decision | None = None
    validation: Validation | None = None
    contrasts: Choices | None = None
    left_out: tuple[ColumnName, ...] | None = None
    prevalences: tuple[Prevalence, ...] | None = None
    waiting_choices: WaitingChoices | None = None
    cluster: ColumnName | None = None
    report: ReportChoices | None = None
    models: tuple[SavedModel, ...] = ()
    labels: Labels | None = None


@dataclass(frozen=True)
class Overwritten:
    """What a step changed beyond working out backwards, such as which merged level was the reference."""

    at: int  # the step's place among all the steps, those that wait included
    was: Settings
    left: Settings
    resumed: tuple[WaitingStep, ...] = ()  # those that waited until this step, and now follow it
    unfinished: tuple[int, ...] = ()  # the ids of models that could not be fitted before it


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
    cluster: ColumnName | None = None  # said once, for any model; it outlives that model
    report: ReportChoices = field(default_factory=ReportChoices)
    labels: Labels = ()  # the user's own

    def __post_init__(self) -> None:
        """Hands the groups to every model and to a random split, so that no edit can leave one out."""
        settle = partial(object.__setattr__, self)
        clusters = (model.spec.own_group_column for model in self.all_models)
        settle("cluster", self.cluster or next(filter(None, clusters), None))
        column = self.group_column
        settle("split", split_in_groups(self.split, column))
        for name in ("all_models", "waiting"):
            settle(name, tuple(model.in_groups(column) for model in getattr(self, name)))

    @property
    def group_column(self) -> str | None:
        """The column that is known to group the rows, whichever way the user said so."""
        of_split = self.split.column if isinstance(self.split, GroupSplit) else None
        return self.cluster or of_split or self.validation.group_column

    def with_cluster(self, column: str | None) -> "Workspace":
        """Says which column groups the rows, or that none does. Every model that has clusters follows.

        So does the active one, where its options allow; the column then stops being its predictor.
        """

        def followed(model: SavedModel) -> SavedModel:
            spec = editing.with_cluster(model.spec, column)
            if why_impossible(spec):
                spec = replace(spec, cluster=None)
            return model.with_spec(spec) if model.spec.cluster or model == self.active else model

        split = replace(self.split, by_row=False) if isinstance(self.split, RandomSplit) else self.split
        models, waiting = (tuple(map(followed, group)) for group in (self.all_models, self.waiting))
        return replace(self, cluster=column, split=split, all_models=models, waiting=waiting)

    @classmethod
    def guessed(cls, table: Table, profiles: dict[str, ColumnProfile]) -> "Workspace":
        """A workspace for a new table, with the likely outcome and split filled in."""
        workspace = cls(table, split=guess_split(profiles))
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
        groups = filter(None, [self.group_column])
        kin = relatives(self.table.steps, self.outcome) if self.outcome else ()
        return tuple(
            dict.fromkeys(
                name
                for name in (*split, *groups, *self.validation.columns, *self.left_out, *kin)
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
            spec = replace(spec, event=event, prevalence=own, coefficients=typed)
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
        taken = {model.name for model in (*self.all_models, *self.waiting)}
        stem = name[: MOST_NAME_CHARACTERS - 5]
        if name:
            names = itertools.chain([stem], (f"{stem} ({number})" for number in itertools.count(2)))
        else:
            names = itertools.chain(f"Model {number}" for number in itertools.count(len(self.all_models) + 1))
        used = {m.colour for m in (*self.all_models, *self.waiting) if m.spec.outcome == spec.outcome}
        colour = next(index for index in itertools.count() if index not in used)
        spec = spec.renewed()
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
            fresh = Spec(spec.outcome, spec.event)
        elif has_event(spec):
            fresh = starting_spec(self.table, spec.outcome, spec.event)
        else:  # whether the classes have an order, and which, is a fact about the outcome
            fresh = Spec(spec.outcome, spec.event, method=spec.method, levels=spec.levels)
        return self.add_model(replace(fresh, weighting=spec.weighting, cluster=spec.cluster))

    def edit_model(self, model_id: int, spec: Spec, typed: str = "") -> "Workspace":
        model = self.model(model_id)
        column = spec.own_group_column
        # Rows stay grouped when a model gives up its own way of allowing for that.
        same = column == model.spec.own_group_column or (column is None and model.spec.groups)
        changed = self if same else self.with_cluster(column)
        return changed._with_model(self._corrected(model.with_spec(spec, typed)))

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
