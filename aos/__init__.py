"""Adaptive operator selection: a controller that chooses among a search's operators as the search runs."""

from aos.angles import (
    AlwaysMoving,
    AngleDecrease,
    AngleIncrease,
    Fixed,
    Guided,
    LinearDecrease,
    LinearIncrease,
)
from aos.angles.feedback import Reactive, Track
from aos.batch import Batch
from aos.controller import Controller
from aos.outcomes.intensity import Intensity
from aos.selectors import (
    DynamicBandit,
    Factored,
    Frrmab,
    Guaranteed,
    Payoff,
    ProbabilityMatching,
    Pursuit,
    Thompson,
    Uniform,
)
from aos.stages.credit import NormalisedCredit, RawCredit
from aos.stages.evaluation import Compass, ParetoDominance, ParetoRank, Projection
from aos.stages.impact import FadingImpact, LastImpact, MaxImpact, MeanImpact

__all__ = [
    "AlwaysMoving",
    "AngleDecrease",
    "AngleIncrease",
    "Batch",
    "Compass",
    "Controller",
    "DynamicBandit",
    "Factored",
    "FadingImpact",
    "Fixed",
    "Frrmab",
    "Guaranteed",
    "Guided",
    "Intensity",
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
