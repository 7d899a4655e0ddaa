"""Which options go together, and why the others do not."""

from .methods import method_named
from .spec import Spec


def why_no_likelihood(spec: Spec) -> str:
    """Why such a model has no AIC, BIC or likelihood-ratio test; empty when it has."""
    method = method_named(spec.method)
    if method.shrinks:
        return f"{method.label} does not maximise the likelihood, so it has no AIC or likelihood-ratio test."
    if spec.sampled:
        return "Sampling weights give no true likelihood, so there is no AIC or likelihood-ratio test."
    return ""
