"""Which of a table's columns are the genes, which is the objective, and which mark runs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property

OBJECTIVES = (("cost", "f", "y", "objective"), ("raw_y",), ("fitness",))
"""A later group counts only if no name of an earlier one is there. IOHexperimenter writes raw_y."""
OPTUNA_OBJECTIVE, OPTUNA_GENE = "value", "params_"
RUNS = ("run", "seed")
GENE = re.compile(r"x[_\[]?([0-9]{1,9})\]?")
POSITIONS = re.compile(r"(-?[0-9]{1,9})(?:-([0-9]{1,9}))?")
BOOKKEEPING = re.compile(
    r"|#|unnamed:\d+|__index_level_\d+__|index|idx|id|row|run|seed|step|number|"
    r"(n_?)?(gen|generation|iter|iteration|eval|evaluation)s?"
)


def key(name: str) -> str:
    """A name without its letter case and spaces."""
    return "".join(name.split()).casefold()


def listing(names: Sequence[str]) -> str:
    """Names for one line of a message."""
    shown = [repr(name.strip()[:40]) for name in names]
    return ", ".join(shown if len(shown) <= 8 else [*shown[:5], "…", *shown[-2:]]) or "none"


@dataclass(frozen=True)
class Columns:
    """The places of a table's columns in its `header`. `widths` has the length of any that hold vectors."""

    header: Sequence[str]
    genes: list[int]
    objective: int
    maximize: bool
    runs: list[int]
    is_split_at_headers: bool
    categories: frozenset[int]
    widths: Mapping[int, int] = field(default_factory=dict)

    def with_categories(self, places: Iterable[int]) -> "Columns":
        return replace(self, categories=self.categories | set(places))

    def with_widths(self, widths: Mapping[int, int]) -> "Columns":
        return replace(self, widths=widths)

    @cached_property
    def gene_names(self) -> list[str]:
        return [
            self.header[place].strip() + f"[{item}]" * (place in self.widths)
            for place in self.genes
            for item in range(self.widths.get(place, 1))
        ]

    @property
    def category_genes(self) -> list[int]:
        """The places of the categories among the genes."""
        places = (place for place in self.genes for _ in range(self.widths.get(place, 1)))
        return [gene for gene, place in enumerate(places) if place in self.categories]

    @property
    def objective_name(self) -> str:
        return self.header[self.objective].strip()

    @property
    def unused(self) -> list[str]:
        used = {*self.genes, self.objective, *self.runs}
        return [name.strip() for place, name in enumerate(self.header) if place not in used]


@dataclass(frozen=True)
class Wanted:
    """The user's choice of columns: by name, with `*` and `?` as wildcards, or by position from 0.

    Without `runs`, a column named run or seed marks them, and so does a repeated header.
    """

    genes: Sequence[str] = ()
    objective: str | None = None
    maximize: bool | None = None
    runs: Sequence[str] | None = None
    categories: Sequence[str] = ()

    def is_found_in(self, header: Sequence[str]) -> bool:
        """Whether a possible header names both an objective and a gene."""
        keys = [key(name) for name in header]
        patterns = [key(name) for name in self.genes if not POSITIONS.fullmatch(key(name))]
        genes = (_matches(pattern, keys) for pattern in patterns) if self.genes else map(_is_usual_gene, keys)
        is_named = self.objective is None or not POSITIONS.fullmatch(key(self.objective))
        return is_named and bool(self._objectives(keys)) and any(genes)

    def choose(self, header: Sequence[str], vectors: Sequence[int] = (), has_names: bool = True) -> Columns:
        """`vectors` are the places of the columns whose cells hold lists."""
        if not (has_names or (self.genes and self.objective)):
            last = len(header) - 1
            raise ValueError(
                f"it has no header: name its {last + 1:,} columns by position, "
                f"as in --genes {f'0-{last - 1}' if last > 1 else 0} --objective {last}"
            )
        keys = [key(name) for name in header]
        objective = self._objective(header, keys)
        if any(key(name) == keys[objective] for name in self.genes):
            raise ValueError(f"{listing([header[objective]])} cannot be both a gene and the objective")
        if self.runs is None:
            runs = [keys.index(name) for name in RUNS if name in keys and name not in map(key, self.genes)]
        else:
            runs = _named(self.runs, header, keys)
        if self.genes:
            genes = _named(self.genes, header, keys, [objective, *runs])
        else:
            genes = _usual_genes(header, keys, objective, vectors)
        seen: set[str] = set()
        for place in genes:
            if keys[place] in seen:
                raise ValueError(f"two columns are named {listing([header[place]])}")
            seen.add(keys[place])
        if self.maximize is None and "fitness" in keys[objective]:
            raise ValueError(
                f"{listing([header[objective]])} could be better high or low: add --maximize or --minimize"
            )
        categories = frozenset(_named(self.categories, header, keys)) & set(genes)
        return Columns(header, genes, objective, bool(self.maximize), runs, self.runs is None, categories)

    def _objective(self, header: Sequence[str], keys: list[str]) -> int:
        objectives = self._objectives(keys)
        if len(objectives) > 1:
            raise ValueError(
                f"the objective could be any of {listing([header[place] for place in objectives])}: "
                "choose a column with a name of its own with --objective"
            )
        if not objectives:
            names = "cost, f, y, objective or fitness" if self.objective is None else repr(self.objective)
            raise ValueError(
                f"no column is named {names}: name the objective with --objective "
                f"(the columns are {listing(header)})"
            )
        return objectives[0]

    def _objectives(self, keys: list[str]) -> list[int]:
        if self.objective is not None:
            wanted = key(self.objective)
            return [place for place, name in enumerate(keys) if name == wanted] or _positions(wanted, keys)
        genes = {key(name) for name in self.genes}
        optuna = [(OPTUNA_OBJECTIVE,)] * any(name.startswith(OPTUNA_GENE) for name in keys)
        for names in (*optuna, *OBJECTIVES):
            if places := [place for place, name in enumerate(keys) if name in names and name not in genes]:
                return places
        return []


def _named(
    names: Sequence[str], header: Sequence[str], keys: list[str], but: Sequence[int] = ()
) -> list[int]:
    chosen: list[int] = []
    for name in names:
        found = _matches(key(name), keys) or _positions(key(name), keys)
        if not (places := [place for place in found if place not in but]):
            raise ValueError(f"no column is named {name!r} (the columns are {listing(header)})")
        chosen += places
    return list(dict.fromkeys(chosen))


def _matches(pattern: str, keys: list[str]) -> list[int]:
    if pattern in keys:
        return [place for place, name in enumerate(keys) if name == pattern]
    wildcards = pattern.replace("[", "[[]")  # a bracket is part of a name, as in w[0]
    return [
        place
        for place, name in enumerate(keys)
        if fnmatchcase(name, wildcards) and not BOOKKEEPING.fullmatch(name)
    ]


def _positions(text: str, keys: list[str]) -> list[int]:
    """Such as 3, 0-9, or -1 for the last. Where columns are named by numbers, a range means those names."""
    if not (match := POSITIONS.fullmatch(text)):
        return []
    first, last = int(match[1]), int(match[2] or match[1])
    if match[1] in keys and str(last) in keys:
        first, last = keys.index(match[1]), keys.index(str(last))
    return (
        [place % len(keys) for place in range(first, last + 1)]
        if -len(keys) <= first <= last < len(keys)
        else []
    )


def _is_usual_gene(name: str) -> bool:
    return bool(GENE.fullmatch(name)) or name.startswith(OPTUNA_GENE)


def _usual_genes(header: Sequence[str], keys: list[str], objective: int, vectors: Sequence[int]) -> list[int]:
    matches = ((GENE.fullmatch(name), place) for place, name in enumerate(keys) if place != objective)
    if genes := sorted((int(match[1]), place) for match, place in matches if match):
        for expected, (number, _) in enumerate(genes, start=min(genes[0][0], 1)):
            if number < expected:
                raise ValueError(f"two columns are named x{number}")
            if number > expected:
                raise ValueError(
                    f"there is a column x{number} but no x{expected}: name the genes with --genes"
                )
        return [place for _, place in genes]
    if parameters := [place for place, name in enumerate(keys) if name.startswith(OPTUNA_GENE)]:
        return parameters
    if len(lists := [place for place in vectors if place != objective]) == 1:
        return lists
    if keys[objective] == "raw_y":
        raise ValueError("it has no genes: give IOHexperimenter's logger store_positions=True")
    raise ValueError(
        f"no columns are named x0, x1, …: name the genes with --genes (the columns are {listing(header)})"
    )
