"""The operators in play: any objects, hashable or not, named or not."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from aos.parts import Indices, Mask

_BOOLEANS = (bool, np.bool_)
_LONGEST_ARGUMENT = 24
"""A partial function's label leaves out longer arguments, such as a matrix of distances."""


@dataclass(slots=True)
class Account:
    """What one operator has been given and has earned."""

    label: str
    calls: int = 0
    cost: float = 0.0
    successes: int = 0
    gain: float = 0.0


class Pool:
    def __init__(self, operators: Iterable[Any]) -> None:
        if isinstance(operators, str | set | frozenset) or not isinstance(operators, Iterable):
            # A set's order changes from one process to the next, and a seed would not repeat.
            raise ValueError(f"operators must be a list, not {operators!r}")
        self.operators: list[Any] = []
        self.accounts: list[Account] = []
        self.batch_totals = np.zeros((0, 4))
        """What batches have added to each account, in an array that a kernel can write to."""
        self.by_identity: dict[int, int] = {}
        self._labels_used: set[str] = set()
        for operator in operators:
            self.add(operator)
        if not self.operators:
            raise ValueError("the pool is empty: give at least one operator")

    def add(self, operator: Any) -> None:
        if id(operator) in self.by_identity:
            raise ValueError(f"{label_of(operator)} is in the pool already")
        label = new_label(operator, self._labels_used)
        self.by_identity[id(operator)] = len(self.operators)
        self.operators.append(operator)
        self.accounts.append(Account(label))
        self.batch_totals = np.append(self.batch_totals, np.zeros((1, 4)), axis=0)

    def remove(self, index: int) -> None:
        if len(self.operators) == 1:
            raise ValueError("the last operator cannot be removed")
        del self.operators[index]
        self.batch_totals = np.delete(self.batch_totals, index, axis=0)
        self._labels_used.remove(self.accounts.pop(index).label)
        self._index_identities()

    def clear_accounts(self) -> None:
        self.accounts = [Account(account.label) for account in self.accounts]
        self.batch_totals.fill(0.0)

    def settled_accounts(self) -> list[Account]:
        """The accounts, with what batches have added."""
        pairs = zip(self.accounts, self.batch_totals.tolist(), strict=True)
        return [
            Account(
                one.label,
                one.calls + int(calls),
                one.cost + cost,
                one.successes + int(successes),
                one.gain + gain,
            )
            for one, (calls, cost, successes, gain) in pairs
        ]

    def calls(self) -> Indices:
        return (self.batch_totals[:, 0] + [account.calls for account in self.accounts]).astype(np.int64)

    def index(self, operator: Any) -> int:
        index = self.by_identity.get(id(operator))
        if index is None:
            index = find(operator, self.operators)
        if index is None:
            raise ValueError(f"unknown operator: {label_of(operator)}")
        return index

    def mask(self, allowed: Iterable[Any]) -> Mask:
        """`allowed` is some of the operators, or a boolean for each."""
        if isinstance(allowed, (list, tuple)) and allowed and self._is_flag(allowed[0]):
            allowed = np.array(allowed)
        if isinstance(allowed, np.ndarray) and allowed.dtype == bool:
            if allowed.shape != (len(self.operators),):
                raise ValueError(f"allowed needs one boolean for each of {len(self.operators)} operators")
            mask = np.ascontiguousarray(allowed)
        elif isinstance(allowed, str) or not isinstance(allowed, Iterable):
            raise ValueError(f"allowed must be a list of operators, not {allowed!r}")
        else:
            mask = np.zeros(len(self.operators), dtype=bool)
            for operator in allowed:
                mask[self.index(operator)] = True
        if not np.count_nonzero(mask):
            raise ValueError("allowed is empty: allow at least one operator")
        return mask

    def _is_flag(self, item: Any) -> bool:
        """True equals 1, and would otherwise be taken for that operator."""
        return isinstance(item, _BOOLEANS) and id(item) not in self.by_identity

    def _index_identities(self) -> None:
        self.by_identity = {id(operator): index for index, operator in enumerate(self.operators)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._index_identities()


def find(operator: Any, among: list[Any]) -> int | None:
    """The place of this very object, or else of the first one equal to it."""
    for index, other in enumerate(among):
        if other is operator:
            return index
    for index, other in enumerate(among):
        if np.array_equal(other, operator) if _has_array(other, operator) else other == operator:
            return index
    return None


def _has_array(*operators: Any) -> bool:
    return any(isinstance(operator, np.ndarray) for operator in operators)


def new_label(operator: Any, used: set[str]) -> str:
    """The operator's label, with a number if `used` has it already. It is added to `used`."""
    label = name = label_of(operator)
    copies = 1
    while label in used:
        copies += 1
        label = f"{name} #{copies}"
    used.add(label)
    return label


def label_of(operator: Any) -> str:
    """The operator's `label`, or its name, in a form that holds no memory address."""
    name = getattr(operator, "label", None) or getattr(operator, "__name__", None)
    if name:
        return str(name)
    if isinstance(operator, partial):
        given = [*map(label_of, operator.args), *(f"{k}={label_of(v)}" for k, v in operator.keywords.items())]
        shown = ", ".join(text for text in given if len(text) <= _LONGEST_ARGUMENT)
        return label_of(operator.func) + (shown and f"({shown})")
    if isinstance(operator, tuple):
        return " + ".join(label_of(part) for part in operator)
    text = str(operator)
    return type(operator).__name__ if " at 0x" in text else text
