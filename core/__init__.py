"""All of Logit Lab's statistics. Nothing in this package imports Streamlit."""

from .api import fit
from .errors import InputError
from .table.reading import read_table

__all__ = ["InputError", "fit", "read_table"]
