"""Numbers and lists as a reader wants them."""

import math
import re
from collections.abc import Iterable, Sequence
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


def abbreviated(names: Sequence[str]) -> tuple[str, list[str]]:
    """What names made of `key=value` words have in common, as a heading, and the rest of each.

    "bbob function=1" and "bbob function=2" become "1" and "2" under "bbob function". "selector=pm" and
    "selector=dmab selector.c=2" become "pm" and "dmab c=2". A name with no such word, as a label, stays.
    """
    keyed = {name: name.split() for name in names if "=" in name}
    if len(keyed) < 2:
        return "", list(names)
    first, *others = keyed.values()
    is_all = len(keyed) == len(names)
    common = [word for word in first if is_all and all(word in words for words in others)]
    rests = {name: [word for word in words if word not in common] for name, words in keyed.items()}
    keys = [[word.partition("=")[0] for word in words] for words in rests.values()]
    shared = [key for key in keys[0] if all(key in own for own in keys)]
    is_one_key = is_all and len(shared) == 1 and all(len(own) == 1 for own in keys)

    def shortened(word: str) -> str:
        key, _, value = word.partition("=")
        if key in shared and value and (is_one_key or re.match("(?!pi|null)[A-Za-z]", value)):
            return value
        group, dot, parameter = word.partition(".")
        return parameter if dot and group in shared else word

    short = [" ".join(map(shortened, rests[name])) if name in rests else name for name in names]
    if not all(short) or len(set(short)) < len(short):
        return "", list(names)
    return " ".join(common + shared * is_one_key), short


def file_names(names: Iterable[str]) -> dict[str, str]:
    """For each name, one that suits a file on any system and in LaTeX, and that no other has."""
    stems: dict[str, str] = {}
    taken: set[str] = set()
    for name in dict.fromkeys(names):
        stem = plain = re.sub(r"[\W_]+", "-", name.lower())[:50].strip("-") or "unnamed"
        repeat = 1
        while stem in taken:
            repeat += 1
            stem = f"{plain}-{repeat}"
        stems[name] = stem
        taken.add(stem)
    return stems
