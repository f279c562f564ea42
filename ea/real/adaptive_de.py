"""The default search on vectors: differential evolution, with Compass choosing among its strategies."""

from aos import FadingImpact, Fixed, ProbabilityMatching
from ea.gains import SurvivingMovement
from ea.real.operators.differential import de_operators
from ea.recipe import Recipe
from ea.replacement import ReplaceParent

ADAPTIVE_DE = Recipe(
    operators=de_operators,
    selector=ProbabilityMatching(power=4),  # the credits lie close together, so the plain rule hardly chooses
    impact=FadingImpact(),
    angle=Fixed(1.1),  # quality weighs twice as much as diversity
    gain=SurvivingMovement(),
    replacement=ReplaceParent(restart=True),
    population_size=40,
    offspring=40,
)
"""The search that `aos run` makes on vectors by default. Its parts suit other operators too."""
