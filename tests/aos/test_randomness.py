import pickle

import numpy as np
from scipy import stats

from aos.randomness import Stream, below, child_seed, normal, uniform, word


def test_words_are_splitmix64s_published_ones():
    state = np.array([1234567], np.uint64)
    assert [word(state) for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_draws_have_their_distributions():
    state = Stream(1).state
    assert stats.kstest([uniform(state) for _ in range(5000)], "uniform").pvalue > 0.01
    assert stats.kstest([normal(state) for _ in range(5000)], "norm").pvalue > 0.01
    assert stats.chisquare(np.bincount([below(state, 7) for _ in range(5000)], minlength=7)).pvalue > 0.01


def test_a_pickled_stream_goes_on_in_python_and_in_kernels():
    rng = Stream(1)
    rng.random(), word(rng.state)
    twin = pickle.loads(pickle.dumps(rng))
    assert (twin.random(), word(twin.state)) == (rng.random(), word(rng.state))


def test_child_seeds_are_numpys_own():
    ours = child_seed(np.random.SeedSequence(7), 2)
    assert list(ours.generate_state(4)) == list(np.random.SeedSequence(7).spawn(3)[2].generate_state(4))
