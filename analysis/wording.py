"""Numbers and lists as a reader wants them."""

import math
from collections.abc import Sequence
from fractions import Fraction

OLDER_START = (
    "These fd and gd are those of aoslab 0.1.0, whose k-means began by k-means++. "
    "They cannot be compared with the paper's, or with those of later releases."
)


def number(value: float) -> str:
    """Four significant digits or every whole one, and a dash for a missing value."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    whole = 1000 <= abs(value) < 1e15
    return (f"{value:,.0f}" if whole else f"{value + 0.0:.4g}").replace("-", "−")


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listing(names: Sequence[str], most: int = 4, separator: str = "; ") -> str:
    """Such as "a", "a and b", "a; b and c", or "a; b; c and 9 others". Names may hold commas."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} others"]
    return " and ".join(filter(None, [separator.join(names[:-1]), *names[-1:]]))


def angle(theta: float, digits: int = 2) -> str:
    """Such as 0, π/4, 3π/10 or 0.62."""
    part = Fraction(theta / math.pi).limit_denominator(12)
    if not part or abs(part * math.pi - theta) > 0.1 ** (digits + 1):
        return f"{round(theta, digits):g}"
    return f"{part.numerator if part.numerator > 1 else ''}π/{part.denominator}"


def exact(cost: float) -> str:
    """A cost with enough digits to tell it from a near one."""
    return number(cost) if float(cost).is_integer() or math.isinf(cost) else f"{cost:,.8g}".replace("-", "−")
