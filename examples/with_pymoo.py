"""The controller as a pymoo mutation. Needs: pip install 'aoslab[pymoo]'"""

from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.operators.mutation.gauss import GaussianMutation
from pymoo.optimize import minimize
from pymoo.problems import get_problem

from aos.adapters.pymoo import AdaptiveMutation

mutations = []
for sigma in (0.3, 0.03, 0.003, 0.0003):
    mutations.append(GaussianMutation(sigma=sigma))
    mutations[-1].label = f"sigma {sigma}"

algorithm = GA(pop_size=30, mutation=AdaptiveMutation(mutations))
result = minimize(get_problem("sphere", n_var=20), algorithm, ("n_gen", 100), seed=1)

print(f"Best: {result.F[0]:.2g}")
# pymoo runs a copy of the algorithm, so the controller that learnt is the result's.
print(result.algorithm.mating.mutation.summary())
