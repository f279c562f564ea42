"""The columns of a snapshot, and one snapshot as a mapping."""

from collections.abc import Iterator, Mapping

from analysis.observer.distances import Floats

COLUMNS = (
    *("evaluation", "fd", "gd", "fd_chance", "gd_chance", "fitness_entropy", "distance_entropy"),
    *("pull", "novelty", "progress", "spread", "copies", "best", "nodes", "stride"),
    *("standing", "excess", "locality", "attraction", "remoteness"),
)
WHOLE_COLUMNS = ("evaluation", "nodes", "stride")


class Snapshot(Mapping[str, float]):
    """One row of the snapshots, read-only. Unlike a mapping proxy, it can be pickled with what holds it."""

    def __init__(self, row: Floats) -> None:
        self._row = dict(zip(COLUMNS, row.tolist(), strict=True))
        for name in WHOLE_COLUMNS:
            self._row[name] = int(self._row[name])

    def __getitem__(self, name: str) -> float:
        return self._row[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._row)

    def __len__(self) -> int:
        return len(self._row)

    def __repr__(self) -> str:
        return f"Snapshot({self._row})"
