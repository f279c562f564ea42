"""A rehearsal fails in silence, so only these tests would notice one that no longer runs."""

import sys

import pytest
from numba.extending import is_jitted

from aoslab.rehearsals import rehearse_run, rehearse_solve
from ea.real.portfolio import rehearse


@pytest.mark.parametrize(
    ("rehearsal", "names"),
    [
        (rehearse_run, ["analysis.distances._pack", "analysis.distances._sum_squares", "ea.gain._judge"]),
        (rehearse_solve, ["sat.probsat._wander", "sat.weighting._descend", "sat.unit_walk._sweeps"]),
        (rehearse, ["ea.real.cma.adapt", "ea.real.differential._vary", "ea.real.quasi_newton.along"]),
    ],
)
def test_a_rehearsal_reaches_the_kernels_that_it_is_for(rehearsal, names, monkeypatch):
    called = set()

    def spy(name, kernel):
        assert is_jitted(kernel)
        return lambda *arguments: (called.add(name), kernel(*arguments))[1]

    for name in names:
        module, _, attribute = name.rpartition(".")
        __import__(module)
        monkeypatch.setattr(name, spy(name, getattr(sys.modules[module], attribute)))
    rehearsal()
    assert called == set(names)
