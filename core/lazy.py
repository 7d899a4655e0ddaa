"""`functools.cached_property` without the lock that Python 3.11 shares among all instances of a class.

Under that lock, one model's slow intervals hold up every other model's, in every browser.
"""

import functools
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    cached_property = functools.cached_property
else:

    class cached_property(functools.cached_property):
        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))
