"""One module a fitting method."""

from ...errors import InputError, listed, quoted
from ..method import Method
from .firth import FIRTH
from .linear import LINEAR
from .logit import LOGIT
from .multinomial import MULTINOMIAL
from .ordinal import ORDINAL
from .probit import PROBIT
from .published import PUBLISHED
from .shrinkage import LASSO, RIDGE

__all__ = ["LOGIT", "METHODS", "MULTINOMIAL", "RIDGE", "method_named"]

METHODS = {
    method.name: method
    for method in (LOGIT, LINEAR, PROBIT, FIRTH, RIDGE, LASSO, MULTINOMIAL, ORDINAL, PUBLISHED)
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {quoted(name)}. Choose {listed(METHODS, last='or')}.")
    return METHODS[name]
