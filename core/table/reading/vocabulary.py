"""Words with a usual meaning in data files."""

import re

_SPREADSHEET_ERRORS = (
    "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #error! #na "
    "#nv #wert! #bezug! #zahl! #valeur! #nom? #nombre! #n/d #¡valor! #¡div/0! #¡ref!"
)
# In lower case. A dash or "null" can be a level, but is never a number.
MISSING_ANYWHERE = frozenset(
    {"na", "n/a", "n.a.", "nan", "<na>", ".", "?", "\\n", *_SPREADSHEET_ERRORS.split()}
)
MISSING_AMONG_NUMBERS = MISSING_ANYWHERE | {"-", "--", "–", "—", "..", "...", "null", "nat", "n.a", "missing"}
# What stands in for a number that was not given. Unlike the marks above, these are asked about.
NO_ANSWER = re.compile(
    r"(?i)unk(nown)?|refused|declined|pending|withheld|none|n\.?d\.?|tb[cd]|no (answer|data|response)"
    r"|not (\w+ed|known|done|taken|given|available|applicable)|don['’]?t know|[<>≤≥] ?[\d.,]+"
)

CURRENCY = r"(?:US|[RACS]|NZ|HK)?\$|[€£¥₹₩₽₺₪₫฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł"
TIME_UNIT = r"years?|yrs?|months?|weeks?|days?|hours?|hrs?|min|sec|ms"
UNIT = (
    r"%|[kmµ]?g|lbs?|oz|[kcm]?m|ft|[md]?[lL]|mmHg|bpm|°[CF]|kg/m[2²]|[mµn]?g/[dm]?[lL]|[mµ]mol/[lL]"
    rf"|{TIME_UNIT}|kcal|kWh"
)
CREDIT_OR_DEBIT = r"[CD][Rr]"

# Loose on purpose: it only has to tell a row of data from a row of names.
LOOKS_LIKE_VALUE = re.compile(
    rf"[-+−(]*(?:{CURRENCY})?\s*[-−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\s*(?:{CURRENCY}|{UNIT})?[-)]?"
    rf"|(?:{CURRENCY})?\s*\d[\d.,'’\s]*\d\d\s*(?:{CURRENCY})?\s*{CREDIT_OR_DEBIT}"
    r"|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[T ].*)?"
    r"|\d\d?[- ]?[A-Za-z]{3,9}[- ]?\d\d(?:\d\d)?|[A-Za-z]{3,9} \d\d?, \d{4}"
)
LOOKS_LIKE_UNIT = re.compile(
    rf"[(\[].*[)\]]|{CURRENCY}|(?i:{UNIT})|[-–—]|\S+/\S+|(?i:units?|count|n|s|h|number|numeric|text|dollars)"
)
TOTAL = re.compile(
    r"(?i)(grand |sub-? ?)?(totals?|totale|totaal|sum|summe|somme|gesamt|gesamtergebnis|insgesamt"
    r"|mean|avg|median|std|stdev|mittelwert|moyenne)( general| général)?\W*(\(.*\))?"
)
MENTIONS_TOTAL = r"(?i)\b((sub)?totals?|totale|totaal|sum|summe|somme|suma|gesamt|ergebnis)\b"
# These may also be a name, a rating or a state.
SUMMARY = re.compile(r"(?i)(average|suma|sd|min|max|count|n|all|overall)\W*")
NOTE = re.compile(r"(?i)[#*©]|```|(source|notes?|exported|generated|created|printed)\b|\(?\d+ rows?\b")
