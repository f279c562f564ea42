"""The examples that read a field's files give feasible solutions, at the cost that a slow count gives."""

import math
import runpy
from pathlib import Path

import pytest

from ea import improve

EXAMPLES = Path(__file__).parent.parent / "examples"
routing, scheduling = (runpy.run_path(str(EXAMPLES / f"{name}.py")) for name in ("routing", "scheduling"))


def test_the_routes_serve_everyone_within_capacity():
    rows = [
        list(map(int, line.split()))
        for line in routing["SAMPLE"].read_text().splitlines()
        if line[0].isdigit()
    ]
    places, demands = [row[1:] for row in rows if len(row) == 3], [row[1] for row in rows if len(row) == 2]
    result = improve(**routing["setup"](), budget=300, seed=1)
    assert sorted(customer for route in result.x for customer in route) == list(range(1, 81))
    assert all(sum(demands[customer] for customer in route) <= 150 for route in result.x)
    legs = [leg for route in result.x for leg in zip([0, *route], [*route, 0], strict=True)]
    assert result.fun == sum(round(math.dist(places[a], places[b])) for a, b in legs)


def slow_makespan(times, order):
    ends = [0] * len(times)
    for job in order:
        for machine in range(len(times)):
            ends[machine] = max(ends[machine], ends[machine - 1] if machine else 0) + times[machine][job]
    return ends[-1]


def test_the_schedule_has_every_job_and_its_true_makespan():
    result = improve(**scheduling["setup"](), budget=100, seed=1)
    assert sorted(result.x) == list(range(30))
    assert result.fun == slow_makespan(scheduling["read"](scheduling["SAMPLE"]), result.x)


def test_the_first_schedule_inserts_each_job_at_its_best_place():
    times, order = scheduling["read"](scheduling["SAMPLE"]), []
    for job in sorted(range(30), key=lambda job: -times[:, job].sum()):
        options = ([*order[:place], job, *order[place:]] for place in range(len(order) + 1))
        order = min(options, key=lambda option: slow_makespan(times, option))
    assert scheduling["setup"]()["start"] == order


@pytest.mark.parametrize("example", [routing, scheduling])
def test_a_file_saved_on_windows_reads_the_same_and_one_cut_short_is_refused(example, tmp_path):
    text, file = example["SAMPLE"].read_text(), tmp_path / "instance"
    file.write_text(text, "utf-8-sig", newline="\r\n")
    assert example["setup"](file)["start"] == example["setup"]()["start"]
    file.write_text("\n".join(text.splitlines()[:-6]))
    with pytest.raises(ValueError, match="instance"):
        example["setup"](file)
