"""Adaptive operator selection: a controller that chooses among a search's operators as the search runs."""

from aos.angles import AlwaysMoving, AngleDecrease, AngleIncrease, Fixed, LinearDecrease, LinearIncrease
from aos.controller import Controller
from aos.credit import NormalisedCredit, RawCredit
from aos.evaluation import Compass, ParetoDominance, ParetoRank, Projection
from aos.feedback import Reactive, Track
from aos.impact import LastImpact, MaxImpact, MeanImpact
from aos.selectors import DynamicBandit, Frrmab, Payoff, ProbabilityMatching, Pursuit, Thompson, Uniform

__all__ = [
    "AlwaysMoving",
    "AngleDecrease",
    "AngleIncrease",
    "Compass",
    "Controller",
    "DynamicBandit",
    "Fixed",
    "Frrmab",
    "LastImpact",
    "LinearDecrease",
    "LinearIncrease",
    "MaxImpact",
    "MeanImpact",
    "NormalisedCredit",
    "ParetoDominance",
    "ParetoRank",
    "Payoff",
    "ProbabilityMatching",
    "Projection",
    "Pursuit",
    "RawCredit",
    "Reactive",
    "Thompson",
    "Track",
    "Uniform",
]
