"""Selectors: which operator to apply next."""

from aos.selectors.dynamic_bandit import DynamicBandit
from aos.selectors.payoff import Payoff
from aos.selectors.probability_matching import ProbabilityMatching
from aos.selectors.uniform import Uniform

__all__ = ["DynamicBandit", "Payoff", "ProbabilityMatching", "Uniform"]
