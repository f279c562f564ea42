"""The costs that the loops minimise. Each takes its instance as one matrix, and a solution."""

from aos.compiled import kernel, summing_kernel


@kernel
def tour_length(distances, order):
    length = distances[order[-1], order[0]]
    for k in range(len(order) - 1):
        length += distances[order[k], order[k + 1]]
    return length


@kernel
def route_length(sites, order):
    """`sites` is distances, then a column of demands in truckloads. A site with no demand is the depot."""
    length, load, here = 0.0, 0.0, 0
    for k in range(len(order) + 1):
        site = order[k] if k < len(order) else 0
        length += sites[here, site]
        load += sites[site, -1]
        if sites[site, -1] == 0:
            length += overload_penalty(load)
            load = 0.0
        here = site
    return length


@kernel
def overload_penalty(load):
    return 10.0 * max(load - 1.0, 0.0)


@kernel
def makespan(times, order):
    """`times` has a row for each job, and a last row in which to keep each machine's clock."""
    clocks = times[-1]
    for machine in range(len(clocks)):
        clocks[machine] = 0.0
    for job in order:
        ready = 0.0
        for machine in range(len(clocks)):
            ready = clocks[machine] = max(ready, clocks[machine]) + times[job, machine]
    return clocks[-1]


@kernel
def weighted_tardiness(jobs, order):
    """`jobs` has the rows duration, due date and weight."""
    clock = total = 0.0
    for job in order:
        clock += jobs[0, job]
        total += jobs[2, job] * max(clock - jobs[1, job], 0.0)
    return total


@summing_kernel
def flow_times_distance(matrices, places):
    """`matrices` is the flows above the distances, both symmetric."""
    n, total = len(places), 0.0
    for a in range(n):
        for b in range(a):
            total += matrices[a, b] * matrices[n + places[a], places[b]]
    return total


@kernel
def conflicts(edges, colours):
    count = 0
    for k in range(edges.shape[1]):
        count += colours[int(edges[0, k])] == colours[int(edges[1, k])]
    return float(count)


@kernel
def overflow(sizes, bins):
    """`sizes` has a row of the items' sizes in binfuls, and a row in which to keep the bins' loads."""
    loads = sizes[1]
    for k in range(len(loads)):
        loads[k] = 0.0
    for item in range(len(bins)):
        loads[bins[item]] += sizes[0, item]
    total = 0.0
    for load in loads:
        total += max(load - 1.0, 0.0)
    return total


@summing_kernel
def value_left_out(items, taken):
    """`items` has a row of values, then each resource's use as a share of its stock. Overuse is fined."""
    total = 0.0
    for item in range(len(taken)):
        total += items[0, item] * (1 - taken[item])
    for resource in range(1, len(items)):
        use = 0.0
        for item in range(len(taken)):
            use += items[resource, item] * taken[item]
        total += 100.0 * max(use - 1.0, 0.0)
    return total


@kernel
def zeros(_, bits):
    ones = 0
    for k in range(len(bits)):
        ones += bits[k]
    return float(len(bits) - ones)


@kernel
def bits_after_leading_ones(_, bits):
    for k in range(len(bits)):
        if not bits[k]:
            return float(len(bits) - k)
    return 0.0


@kernel
def ellipsoid(_, x):
    total = 0.0
    for k in range(len(x)):
        total += (k + 1) * x[k] ** 2
    return total


@kernel
def ridge(_, x):
    """Schwefel's problem 1.2."""
    total = partial = 0.0
    for value in x:
        partial += value
        total += partial**2
    return total
