"""A pool of tuples, seen as factors that each have some levels."""

from collections.abc import Sequence
from typing import Any

from aos.pool import Account, find, new_label


def factors_of(operators: Sequence[Any], names: Sequence[str] = ()) -> list[tuple[Any, ...]]:
    """For each factor, every operator's part."""
    lengths = {len(operator) if isinstance(operator, tuple) else 0 for operator in operators}
    if len(lengths) > 1 or 0 in lengths or (names and lengths != {len(names)}):
        size = f"of {len(names)} parts" if names else "of one length"
        raise ValueError(f"factors need a pool of tuples {size}, such as itertools.product gives")
    return list(zip(*operators, strict=True))


def levels_of(parts: Sequence[Any]) -> tuple[list[Any], list[int]]:
    """The different parts, and the place of each part among them."""
    levels: list[Any] = []
    codes = []
    for part in parts:
        if (code := find(part, levels)) is None:
            code = len(levels)
            levels.append(part)
        codes.append(code)
    return levels, codes


def totals(
    operators: Sequence[Any], accounts: Sequence[Account], names: Sequence[str] = ()
) -> list[tuple[str, Account]]:
    """An account for each level, with the name of its factor."""
    rows = []
    for place, parts in enumerate(factors_of(operators, names)):
        levels, codes = levels_of(parts)
        labels: set[str] = set()
        sums = [Account(new_label(level, labels)) for level in levels]
        for code, account in zip(codes, accounts, strict=True):
            sums[code].calls += account.calls
            sums[code].cost += account.cost
            sums[code].successes += account.successes
            sums[code].gain += account.gain
        rows += [(names[place] if names else f"factor {place + 1}", total) for total in sums]
    return rows
