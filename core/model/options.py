"""What can be asked of a method. Each lists those that it accepts, and the rest are refused."""

from typing import Literal

Option = Literal[
    "frequency",
    "sampling",
    "trials",
    "groups",
    "matched",
    "random_intercept",
    "subset",
    "imputation",
    "prevalence",
    "penalty",
    "coefficients",
    "wald",
    "profile",
    "HC0",
    "HC1",
    "HC3",
    "resampling",
    "search",
    "margins",
    "crude",
    "diagnostics",
    "brant",
]

# Each ends a sentence that starts with the model's name.
REFUSALS: dict[Option, str] = {
    "frequency": "does not take frequency weights",
    "sampling": "does not take sampling weights",
    "trials": "does not take events out of trials",
    "groups": "cannot allow for clusters",
    "matched": "cannot allow for matched sets",
    "random_intercept": "cannot have random intercepts",
    "subset": "cannot be limited to a subset of the rows",
    "imputation": "cannot be pooled over imputations",
    "prevalence": "cannot be corrected to a prevalence",
    "penalty": "has no penalty to set",
    "coefficients": "estimates its coefficients, so they cannot be entered by hand",
    "wald": "has no Wald intervals",
    "profile": "has no profile intervals",
    "HC0": "has no robust errors",
    "HC1": "has no HC1 errors",
    "HC3": "has no HC3 errors",
    "resampling": "cannot be refitted to folds or bootstrap draws",
    "search": "has no AIC or p-values to search by",
    "margins": "has no marginal effects",
    "crude": "has no crude estimates to set beside the adjusted ones",
    "diagnostics": "has no checks of its fit",
    "brant": "has no test of proportional odds",
}

OF_ERRORS: frozenset[Option] = frozenset({"wald", "profile", "HC0", "HC1", "HC3"})
# What a method can accept whose rows each count on their own, and that fits whichever terms it is given.
ANY_ROWS: frozenset[Option] = frozenset({"frequency", "subset", "resampling"})
ANY_TERMS: frozenset[Option] = frozenset({"search", "crude"})
# What `Method.gradients` make possible.
SANDWICH: frozenset[Option] = frozenset({"sampling", "groups", "HC0", "HC1"})


def no_prevalence(a_model: str) -> str:
    """The reason to give for refusing a prevalence. `a_model` is as in "an ordinal model"."""
    return f"A prevalence shifts the log-odds of one event, so it cannot correct {a_model}."


def no_trials(a_model: str) -> str:
    """The reason to give for refusing events out of trials."""
    return f"Events out of trials need a binomial likelihood, which {a_model} does not have."
