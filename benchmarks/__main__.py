"""Time every feature beside its peer: `python -m benchmarks [AREA...]`. An area is a speed_*.py file."""

import importlib
import platform
import sys
from importlib.metadata import version
from pathlib import Path

LIBRARIES = "numpy numba scipy scikit-learn hydra-core deap pymoo alns cma pygmo python-sat optproblems"

areas = sys.argv[1:] or sorted(path.stem[6:] for path in Path(__file__).parent.glob("speed_*.py"))
print("Python", platform.python_version(), *(f"{name} {version(name)}" for name in LIBRARIES.split()))
for area in areas:
    print(f"\n## {area}\n\n| Work | aoslab | Peer | Ratio (range) | Target |\n|---|---|---|---|---|")
    for row in importlib.import_module(f"benchmarks.speed_{area}").rows():
        print(row, flush=True)
