"""Time every feature beside its peer: `python -m benchmarks.speed [AREA...]`."""

import importlib
import platform
import sys
from importlib.metadata import version

AREAS = (
    "cec2005",
    "command",
    "controller",
    "improve",
    "minimize",
    "observer",
    "reports",
    "sat_reader",
    "step",
    "vectors",
)
LIBRARIES = "numpy numba scipy scikit-learn hydra-core deap pymoo alns cma pygmo python-sat optproblems"

areas = sys.argv[1:] or AREAS
print("Python", platform.python_version(), *(f"{name} {version(name)}" for name in LIBRARIES.split()))
for area in areas:
    print(f"\n## {area}\n\n| Work | aoslab | Peer | Ratio (range) | Target |\n|---|---|---|---|---|")
    for row in importlib.import_module(f"benchmarks.speed.{area}").rows():
        print(row, flush=True)
