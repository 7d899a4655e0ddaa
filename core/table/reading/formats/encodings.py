"""From bytes to Unicode. No detector tells the older encodings apart in a table, so the user's eyes do."""

import codecs
import re
from collections import Counter
from dataclasses import dataclass, replace

import pyarrow as pa

from ....errors import InputError, quoted
from ..options import ReadOptions
from ..questions import Choice, Question
from ..record import Reading
from .signatures import wrong_kind

USUAL = "cp1252"
LEGACY = {
    USUAL: "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "mac_roman": "Mac Roman",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}

_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_WORD = re.compile(rb"[^\x00-\x2f:-?]+")  # no character of two bytes has one of these as its second
_SAMPLE_BYTES = 1 << 18
_MOST_WORDS, _LONGEST_WORD = 3, 16


class WhichEncoding(Question):
    """Each choice's label holds words of the file."""


@dataclass(frozen=True)
class Decoded:
    utf8: bytes
    encoding: str
    doubtful: str = ""  # words that another encoding would spell differently, where this one is a guess


def decoded(data: bytes, options: ReadOptions, earlier: Reading | None = None) -> Decoded:
    """`earlier` is the training file's reading, whose encoding holds unless this file is Unicode."""
    encoding = options.encoding or ("utf_16" if data.startswith(_UTF_16) else _inherited(data, earlier))
    if encoding:
        found = Decoded(_recoded(data, encoding), encoding)
        _refuse_binary(found.utf8)
        return found
    _refuse_binary(data)
    if _is_utf8(data):  # a large file is spared two copies
        return Decoded(data.removeprefix(codecs.BOM_UTF8), "utf_8")
    if _text(data, USUAL) is None:
        raise which_encoding(data, options)
    words = (word.decode(USUAL)[:_LONGEST_WORD] for word in telling_words(data))
    return Decoded(_recoded(data.removeprefix(codecs.BOM_UTF8), USUAL), USUAL, ", ".join(words))


def which_encoding(data: bytes, options: ReadOptions) -> InputError:
    """Offers each encoding that the bytes can be in, unless an earlier one reads them the same."""
    words, sample = telling_words(data), _sample(data)
    is_whole = len(sample) < _SAMPLE_BYTES
    readings = {name: text for name in LEGACY if (text := _text(sample, name, is_whole))}
    choices = []
    for name in {text: name for name, text in reversed(readings.items())}.values():
        spelled = ", ".join(word.decode(name, "replace")[:_LONGEST_WORD] for word in words)
        choices.append(
            Choice(f"{spelled} · {LEGACY[name]}", ("--encoding", name), replace(options, encoding=name))
        )
    if not choices:
        return InputError("The file is not text in any usual encoding. If it is text, choose its encoding.")
    choices.sort(key=lambda choice: list(LEGACY).index(choice.flag[1]))
    return WhichEncoding("This file does not say which alphabet it uses. Which spelling is right?", *choices)


def telling_words(data: bytes) -> list[bytes]:
    """The commonest words that are not ASCII, each with a letter that those before it lack."""
    words: list[bytes] = []
    seen = set(range(128))
    for word, _ in Counter(filter(_NOT_ASCII.search, _WORD.findall(_sample(data)))).most_common():
        if len(words) < _MOST_WORDS and not seen.issuperset(word):
            words.append(word)
            seen.update(word)
    return words


def _sample(data: bytes) -> bytes:
    """From the line of the first letter that is not ASCII."""
    first = found.start() if (found := _NOT_ASCII.search(data)) else 0
    return data[max(data.rfind(b"\n", 0, first), first - 1000, 0) : first + _SAMPLE_BYTES]


def _text(data: bytes, encoding: str, whole: bool = True) -> str | None:
    try:
        return codecs.getincrementaldecoder(encoding)().decode(data, final=whole)
    except UnicodeError:
        return None


def _inherited(data: bytes, earlier: Reading | None) -> str | None:
    usual = earlier and (earlier.options.encoding or earlier.encoding)
    has_zeros = b"\0" in data[:4096]
    if not usual or (not has_zeros and _is_utf8(data)):
        return None
    try:
        return usual if has_zeros == (b"\0" in "a".encode(usual)) and _text(data, usual) else None
    except LookupError:
        return None


def _recoded(data: bytes, encoding: str) -> bytes:
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode()
    except LookupError as error:
        raise InputError(f"There is no text encoding named {quoted(encoding)}.") from error
    except UnicodeError as error:
        raise InputError(f"The file is not text in the encoding {quoted(encoding)}.") from error


def _refuse_binary(data: bytes) -> None:
    if len(_CONTROL.findall(data[:4096])) > max(2, len(data[:4096]) / 20):
        raise wrong_kind("a binary file, or text whose encoding must be chosen")


def _is_utf8(data: bytes) -> bool:
    ends = pa.array([0, len(data)]).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
