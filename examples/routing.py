"""Capacitated vehicle routing with `improve`, by removal and reinsertion. Needs: pip install vrplib

python examples/routing.py [FILE.vrp] [SECONDS]

The file is in the VRPLIB format, as CVRPLIB's instances are. A solution is a list of routes, and a route is a
list of customers. The depot is 0, and is left out of the routes.
"""

import sys
from pathlib import Path

import numpy as np
from vrplib.parse import parse_vrplib

from ea import improve

SAMPLE = Path(__file__).parent / "data" / "deliveries.vrp"


def read(path):
    """The distances, the demands and the vehicles' capacity."""
    instance = parse_vrplib(Path(path).read_text("utf-8-sig", errors="replace"))
    if missing := {"edge_weight", "demand", "capacity"} - instance.keys():
        raise ValueError(f"{path} is no CVRP instance: it has no {' or '.join(sorted(missing)).upper()}")
    if others := {"time_window", "distance", "backhaul"} & instance.keys():
        raise ValueError(f"{path} has {others.pop().upper()}, and this example knows only capacities")
    distances, demands = instance["edge_weight"], instance["demand"]
    if not len(distances) == len(demands) == instance.get("dimension", len(demands)):
        raise ValueError(f"{path} is incomplete: its sections disagree on the number of nodes")
    if list(instance.get("depot", [0])) != [0]:
        raise ValueError(f"{path} must have one depot, as its first node")
    if demands.max() > instance["capacity"]:
        raise ValueError(f"{path} has a demand that no vehicle can carry")
    if instance["edge_weight_type"] == "EUC_2D":
        distances = np.floor(distances + 0.5)  # the format's rule
    return distances, demands.tolist(), instance["capacity"]


def setup(path=SAMPLE):
    """The arguments of `improve`. `aos run problem=improve problem.setup=routing.setup` takes them too."""
    matrix, demands, capacity = read(path)
    distances, customers = matrix.tolist(), list(range(1, len(demands)))
    nearest = (np.argsort(matrix[:, 1:], axis=1) + 1).tolist()

    def legs(route):
        return zip([0, *route], [*route, 0], strict=True)

    def length(routes):
        return sum(distances[a][b] for route in routes for a, b in legs(route))

    def reinsert(routes, removed, rng):
        """Take the customers out, and put each back where it adds the least."""
        gone = set(removed)
        routes = [[customer for customer in route if customer not in gone] for route in routes]
        loads = [sum(demands[customer] for customer in route) for route in routes]
        for customer in rng.permutation(removed).tolist():
            onward = distances[customer]
            lowest, chosen, place = distances[0][customer] + onward[0], len(routes), 0
            for number, route in enumerate(routes):
                if loads[number] + demands[customer] <= capacity:
                    for k, (a, b) in enumerate(legs(route)):
                        if (detour := distances[a][customer] + onward[b] - distances[a][b]) < lowest:
                            lowest, chosen, place = detour, number, k
            if chosen == len(routes):
                routes.append([])
                loads.append(0)
            routes[chosen].insert(place, customer)
            loads[chosen] += demands[customer]
        return [route for route in routes if route]

    def how_many(intensity):
        return min(2 + round(38 * intensity), len(customers))

    def random_removal(routes, rng, intensity):
        return reinsert(routes, rng.choice(customers, how_many(intensity), replace=False).tolist(), rng)

    def nearby_removal(routes, rng, intensity):
        return reinsert(routes, nearest[rng.integers(1, len(demands))][: how_many(intensity)], rng)

    def route_removal(routes, rng):
        return reinsert(routes, routes[rng.integers(len(routes))], rng)

    return {
        "start": reinsert([], customers, np.random.default_rng(0)),
        "objective": length,
        "perturbations": [random_removal, nearby_removal, route_removal],
    }


if __name__ == "__main__":
    seconds = float(sys.argv[2]) if sys.argv[2:] else 1.0
    result = improve(**setup(*sys.argv[1:2]), time_limit=seconds, seed=1)
    for number, route in enumerate(result.x, 1):
        print(f"Route #{number}:", *route)
    print(f"Cost {result.fun:.10g}\n\n{result.operators.round(2)}")
