"""Rounding for display. Nothing else in the product rounds."""

import math

UNDEFINED = "–"

STAR_LEVELS = {"R": (0.05, 0.01, 0.001), "economics": (0.1, 0.05, 0.01)}


def _signed(text: str) -> str:
    return text.replace("-", "−")


def number(value: float, digits: int = 4) -> str:
    """To `digits` significant figures, with an exponent only when very large or small."""
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    size = math.floor(math.log10(abs(float(f"{value:.{digits - 1}e}"))))
    if not -4 <= size < 7:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return _signed(f"{mantissa}e{int(exponent)}")
    return _signed(f"{value:,.{max(digits - 1 - size, 0)}f}")


def plain(value: float) -> str:
    """A value from the data: no padding zeros and no thousands marks in a year."""
    if not math.isfinite(value):
        return number(value)
    if 1e4 <= abs(value) < 1e15:
        return _signed(f"{value:,.2f}".rstrip("0").rstrip("."))
    return _signed(f"{value + 0.0:.{12 if 0.99999 < value < 1 else 6}g}")  # a cutoff near 1 is not 1


def cutoff_text(cutoff: float) -> str:
    """As it was typed or chosen. One that was worked out, as from points, has digits without end."""
    if float(f"{cutoff:.12g}") == cutoff or not 0 < cutoff < 0.999:
        return plain(cutoff)
    return number(cutoff, 3 if cutoff < 0.9 else 4)


def fixed(value: float, places: int = 2) -> str:
    return _signed(f"{round(value, places) + 0.0:,.{places}f}") if math.isfinite(value) else number(value)


def count(value: float) -> str:
    """Whole unless sampling weights make a small one fractional."""
    return fixed(value, 0 if float(value).is_integer() or abs(value) >= 1000 else 1)


def proportion(value: float) -> str:
    """Three decimals, but a value that is not 0 or 1 never shows as either."""
    if 0 < abs(value) < 0.01:
        return number(value, 2)
    if 0.9995 <= value < 1:
        return fixed(value, 5) if value < 0.999995 else "> 0.99999"
    return fixed(value, 3)


def percent(value: float) -> str:
    if not math.isfinite(value):
        return number(value)
    if 0.9995 <= value < 1:
        return f"{fixed(100 * value, 3)}%" if value < 0.999995 else "> 99.999%"
    return f"{number(100 * value, 2) if 0 < abs(value) < 0.001 else fixed(100 * value, 1)}%"


def ratio(value: float) -> str:
    """An odds ratio, with enough digits to show its distance from 1."""
    if 0.1 <= value < 10:
        distance = abs(value - 1)
        return fixed(value, max(3, -math.floor(math.log10(distance))) if distance > 1e-9 else 3)
    if value == 0:
        return "< 1e−300"
    return "> 1e300" if value == math.inf else number(value, 3)


def p_value(value: float) -> str:
    """Never 0.000, and never rounded onto the wrong side of a star's level."""
    if value < 0.001:
        return "< 0.001"
    places = 3
    while places < 8 and any(value < level <= round(value, places) for level in (0.01, 0.05, 0.1)):
        places += 1
    return fixed(value, places)


def p_phrase(value: float) -> str:
    text = p_value(value)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def stars(p: float, levels: tuple[float, ...] = STAR_LEVELS["R"]) -> str:
    return "*" * sum(p < level for level in levels)


def star_legend(levels: tuple[float, ...] = STAR_LEVELS["R"]) -> str:
    return ", ".join(f"{'*' * many} p < {level:g}" for many, level in enumerate(levels, 1))


def interval_name(confidence: float) -> str:
    return f"{confidence * 100:g}% CI"
