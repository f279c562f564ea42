"""The permutation flow shop with `improve`, by iterated local search.

python examples/scheduling.py [FILE] [SECONDS]

The file is in Taillard's format: a line that starts with the numbers of jobs and of machines, and then a line
of processing times for each machine. A solution is the order of the jobs, and its cost is the makespan.
"""

import sys
from pathlib import Path

import numpy as np

from ea import improve

SAMPLE = Path(__file__).parent / "data" / "workshop.txt"


def read(path):
    """The processing times, with a row for each machine. Lines of words are headings."""
    lines = [line.split() for line in Path(path).read_text("utf-8-sig", errors="replace").splitlines()]
    rows = [line for line in lines if line and line[0][0].isdigit()]
    try:
        (jobs, machines, *_), *times = [[int(word) for word in row] for row in rows]
    except ValueError as error:
        raise ValueError(f"{path} is not in Taillard's format: {error}") from None
    if not times or [len(row) for row in times] != [jobs] * machines:
        raise ValueError(f"{path} must hold one instance, with {machines} lines of {jobs} processing times")
    return np.array(times)


def completions(times):
    """When each job leaves each machine, if the jobs come in the order of the columns."""
    ends, previous = np.empty_like(times), 0
    for machine, (own, total) in enumerate(zip(times, times.cumsum(axis=1), strict=True)):
        ends[machine] = previous = total + np.maximum.accumulate(previous - total + own)
    return ends


def setup(path=SAMPLE):
    """The arguments of `improve`. `aos run problem=improve problem.setup=scheduling.setup` takes them too."""
    times = read(path)
    n_machines, n_jobs = times.shape

    def makespan(order):
        return completions(times[:, order])[-1, -1]

    def inserted(order, job):
        """The order with `job` at its best place, which Taillard's method finds in one pass."""
        heads, tails = np.zeros((2, n_machines, len(order) + 1), int)
        heads[:, 1:] = completions(times[:, order])
        tails[:, :-1] = completions(times[::-1, order[::-1]])[::-1, ::-1]
        own = times[:, [job]]
        ends = own.cumsum(axis=0) + np.maximum.accumulate(heads - own.cumsum(axis=0) + own)
        place = (ends + tails).max(axis=0).argmin()
        return [*order[:place], job, *order[place:]]

    def rebuilt(order, jobs):
        order = [job for job in order if job not in jobs]
        for job in jobs:
            order = inserted(order, job)
        return order

    def some_jobs(rng, count):
        return rng.permutation(n_jobs)[:count].tolist()

    def destroy_and_rebuild(order, rng, intensity):
        return rebuilt(order, some_jobs(rng, 2 + round(10 * intensity)))

    def swap_two(order, rng):
        order, (a, b) = list(order), rng.integers(n_jobs, size=2)
        order[a], order[b] = order[b], order[a]
        return order

    def reinsert_jobs(order, rng, intensity):
        for job in some_jobs(rng, 1 + round(n_jobs * intensity)):
            order = rebuilt(order, [job])
        return order

    def swap_neighbours(order, rng):
        k = rng.integers(max(n_jobs - 1, 1))
        return order[:k] + order[k : k + 2][::-1] + order[k + 2 :]

    longest_first = np.argsort(-times.sum(axis=0), kind="stable").tolist()
    return {
        "start": rebuilt([], longest_first),  # the heuristic of Nawaz, Enscore and Ham
        "objective": makespan,
        "perturbations": [destroy_and_rebuild, swap_two],
        "local_searches": [reinsert_jobs, swap_neighbours],
    }


if __name__ == "__main__":
    seconds = float(sys.argv[2]) if sys.argv[2:] else 1.0
    result = improve(**setup(*sys.argv[1:2]), time_limit=seconds, seed=1)
    print("Order:", *(job + 1 for job in result.x))
    print(f"Makespan: {result.fun:.0f}\n\n{result.operators.round(2)}")
