"""The two or three header rows of a survey tool's export, and questions as labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..values.cells import tidy
from ..vocabulary import LOOKS_LIKE_UNIT, LOOKS_LIKE_VALUE
from .header import Head, Header, Row

# What SurveyMonkey writes under a question that has one column.
_ONE_ANSWER = re.compile(
    r"(?i)(open-ended )?response|(offene )?(antwort|beantwortung)|réponse( ouverte)?|respuesta( abierta)?"
    r"|resposta( aberta)?|risposta( aperta)?"
)
_IMPORT_ID = re.compile(r"""\{["']ImportId["']""")  # Qualtrics' third row


def with_questions(head: Head, header: Header, chosen: int | None) -> Header:
    """`header` is what any table's rules found, and `chosen` the user's row of names."""
    if chosen == 0:
        return header
    tops = [chosen - 1] if chosen else [at for at in head.filled[:5] if sum(map(bool, head.rows[at])) > 1][:1]
    for top in dict.fromkeys([*tops, *header.rows[:1]]):
        if found := _survey_header(head, top):
            return found
    return _with_descriptions(head, header)


def _survey_header(head: Head, top: int) -> Header | None:
    places = (top, *[at for at in head.filled if at > top][:2])
    if len(places) < 3:
        return None
    first, second, third = ([*map(tidy, head.rows[at])] for at in places)
    below = [
        row
        for row in head.rows[places[2] :]
        if any(row) and row not in (head.rows[top], head.rows[places[1]])
    ]
    if any(map(_IMPORT_ID.match, third)):
        return Header(places, top, places[2] + 1, labels=tuple(second), is_survey=True)
    two_rows = Header(places[:2], top, places[1] + 1, is_survey=True)
    if any(map(_IMPORT_ID.match, second)):
        return two_rows
    if below and _are_answer_headings(first, second, below):
        names, labels = _named_by_answer(first, second)
        return replace(two_rows, headings=names, labels=labels)
    return replace(two_rows, labels=tuple(second)) if below and _are_questions(first, second, below) else None


def _are_answer_headings(questions: Row, row: Row, below: Sequence[Row]) -> bool:
    """SurveyMonkey's second row. “Response” may also be a patient's, but then others have it too."""
    marked = [at for at, cell in enumerate(row) if questions[at] and _ONE_ANSWER.fullmatch(cell)]
    if any(other[at] == row[at] for at in marked for other in below):
        return False
    lacks_id = bool(questions[0]) and not row[0] and all(other[0] for other in below)
    has_values = any(LOOKS_LIKE_VALUE.fullmatch(cell) for at, cell in enumerate(row) if questions[at])
    spans = any(cell and not question for question, cell in zip(questions[1:], row[1:], strict=True))
    if marked:
        return lacks_id or spans or (len(marked) > 1 and not has_values)
    return lacks_id and spans and _letters(questions[0]) == "respondentid"


def _named_by_answer(questions: Row, answers: Row) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A question with several columns stands above the first alone, and each has its own answer below."""
    answers = ["" if _ONE_ANSWER.fullmatch(answer) else answer for answer in answers]
    uses = Counter([*answers, *(one for one, answer in zip(questions, answers, strict=True) if not answer)])
    names, labels, asked = [], [], ""
    for question, answer in zip(questions, answers, strict=True):
        asked = question or asked
        whole = f"{asked.rstrip(':')}: {answer}" if answer and asked else answer or question
        stands_alone = answer and uses[answer] == 1 and not LOOKS_LIKE_VALUE.fullmatch(answer)
        names.append(answer if stands_alone else whole)
        labels.append(whole if stands_alone else "")
    return tuple(names), tuple(labels)


def _are_questions(names: Row, row: Row, below: Sequence[Row]) -> bool:
    """As under Q1 and Q2, where Qualtrics also has Start Date under StartDate."""
    if (
        any(map(LOOKS_LIKE_VALUE.fullmatch, row))
        or any(map(LOOKS_LIKE_VALUE.fullmatch, names))
        or row == names
    ):
        return False
    pairs = list(enumerate(zip(names, row, strict=True)))
    spelled_out = [
        at for at, (name, cell) in pairs if cell != name and _letters(cell) == _letters(name) != ""
    ]
    asking = [at for at, (name, cell) in pairs if name and _is_question(cell) and not _is_question(name)]
    if any(other[at] == row[at] for at in spelled_out for other in below):
        return False
    asking = [at for at in asking if not any(_is_question(other[at]) for other in below)]
    return len(spelled_out) > 1 or len(asking) >= min(3, max(2, sum(map(bool, row)) / 2))


def _is_question(cell: str) -> bool:
    return " " in cell and "?" in cell


def _letters(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).casefold()


def _with_descriptions(head: Head, header: Header) -> Header:
    """Another header row that describes most columns in phrases, where the names are single words."""
    if header.names is None or _share_of_phrases(head.rows[header.names]) >= 0.5:
        return header
    names = [name for name in head.rows[header.names] if name]
    for row in (head.rows[at] for at in header.rows if at != header.names):
        if len(set(filter(None, row))) > 0.75 * len(names) and _share_of_phrases(row) >= 0.5:
            return replace(header, labels=tuple(row))
    return header


def _share_of_phrases(row: Row) -> float:
    phrases = [" " in cell and not LOOKS_LIKE_UNIT.fullmatch(cell) for cell in row if cell]
    return sum(phrases) / max(len(phrases), 1)
