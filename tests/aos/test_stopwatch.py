import pytest

from aos.outcomes import stopwatch


@pytest.fixture
def lap(monkeypatch):
    """Times a call that computes and waits for so many seconds, on clocks of the test's own."""
    clocks = {"wall": 0.0, "cpu": 0.0}
    monkeypatch.setattr(stopwatch, "running_time", lambda: clocks["wall"])
    monkeypatch.setattr(stopwatch, "thread_time", lambda: clocks["cpu"])
    watch = stopwatch.Stopwatch()

    def lap(operator, computes, waits=0.0):
        clocks["wall"] += computes + waits
        clocks["cpu"] += computes
        return watch.lap(operator)

    return lap


def test_a_stall_is_not_charged_even_at_the_first_call_or_three_times_in_a_row(lap):
    stalls = [0.5, 0, 0, 0, 0.5, 0.5, 0.5, 0]
    assert [lap("swap", 0.01, stall) for stall in stalls] == pytest.approx([0.01] * 8)


def test_a_quick_operator_is_charged_neither_for_stalls_nor_for_waking_from_them(lap):
    charged = [lap("swap", *((1e-4, 0.008) if call % 20 == 5 else (1e-6, 0))) for call in range(1000)]
    assert charged == pytest.approx([1e-6] * 1000)


def test_an_operator_that_keeps_waiting_is_charged_from_its_fifth_call(lap):
    charged = [(lap("remote", 0.001, 0.1), lap("local", 0.001)) for _ in range(6)]
    assert [remote for remote, _ in charged] == pytest.approx([0.001] * 4 + [0.101] * 2)
    assert [local for _, local in charged] == pytest.approx([0.001] * 6)


def test_work_is_never_zero(lap):
    assert lap("nothing", 0.0) > 0
