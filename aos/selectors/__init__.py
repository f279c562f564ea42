"""Selectors: which operator to apply next."""

from aos.selectors.dynamic_bandit import DynamicBandit
from aos.selectors.factored import Factored
from aos.selectors.frrmab import Frrmab
from aos.selectors.guaranteed import Guaranteed
from aos.selectors.payoff import Payoff
from aos.selectors.probability_matching import ProbabilityMatching
from aos.selectors.pursuit import Pursuit
from aos.selectors.thompson import Thompson
from aos.selectors.uniform import Uniform

__all__ = [
    "DynamicBandit",
    "Factored",
    "Frrmab",
    "Guaranteed",
    "Payoff",
    "ProbabilityMatching",
    "Pursuit",
    "Thompson",
    "Uniform",
]
