"""What kind the intervals of performance are, from the cases that they rest on."""

from ..errors import listed, quoted
from ..table.cases import Cases


def allowing_for_groups(*cases: Cases) -> str:
    """To follow the name of an interval or test; empty for independent rows."""
    columns = dict.fromkeys(one.sample_design.group_column for one in cases)
    if not (names := [quoted(column) for column in columns if column is not None]):
        return ""
    return f", allowing for the groups in {listed(names)}{' where the rows have them' * (None in columns)}"
