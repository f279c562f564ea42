"""Five problems of engineering design, each with its bounds, its whole coordinates and its best known cost.

A function returns the cost, and then values that must not be above 0. The formulas and the costs are the
usual ones in the literature on constrained evolutionary optimisation.
"""

from math import pi, sqrt


def spring(x):
    d, coil, turns = x
    return [
        (turns + 2) * coil * d**2,
        1 - coil**3 * turns / (71785 * d**4),
        (4 * coil**2 - d * coil) / (12566 * (coil * d**3 - d**4) or 1e-30) + 1 / (5108 * d**2) - 1,
        1 - 140.45 * d / (coil**2 * turns),
        (d + coil) / 1.5 - 1,
    ]


def pressure_vessel(x):
    shell, head, radius, length = 0.0625 * x[0], 0.0625 * x[1], x[2], x[3]
    cost = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
    return [
        cost + 3.1661 * shell**2 * length + 19.84 * shell**2 * radius,
        0.0193 * radius - shell,
        0.00954 * radius - head,
        1_296_000 - pi * radius**2 * length - 4 / 3 * pi * radius**3,
    ]


def welded_beam(x):
    weld, length, height, width = x
    arm, load = sqrt(length**2 + (weld + height) ** 2) / 2, 6000
    inertia = 2 * sqrt(2) * weld * length * (length**2 / 12 + (weld + height) ** 2 / 4)
    direct, twist = load / (sqrt(2) * weld * length), load * (14 + length / 2) * arm / inertia
    buckling = 4.013 * 30e6 * height * width**3 / 6 / 196 * (1 - height / 28 * sqrt(30 / 48))
    return [
        1.10471 * weld**2 * length + 0.04811 * height * width * (14 + length),
        sqrt(direct**2 + direct * twist * length / arm + twist**2) - 13_600,
        6 * load * 14 / (width * height**2) - 30_000,
        weld - width,
        0.10471 * weld**2 + 0.04811 * height * width * (14 + length) - 5,
        0.125 - weld,
        4 * load * 14**3 / (30e6 * height**3 * width) - 0.25,
        load - buckling,
    ]


def speed_reducer(x):
    face, module, teeth, first, second, small, large = x
    cost = 0.7854 * face * module**2 * (3.3333 * teeth**2 + 14.9334 * teeth - 43.0934)
    cost += 7.4777 * (small**3 + large**3) - 1.508 * face * (small**2 + large**2)
    ratios = [
        27 / (face * module**2 * teeth),
        397.5 / (face * module**2 * teeth**2),
        1.93 * first**3 / (module * teeth * small**4),
        1.93 * second**3 / (module * teeth * large**4),
        sqrt((745 * first / (module * teeth)) ** 2 + 16.9e6) / (110 * small**3),
        sqrt((745 * second / (module * teeth)) ** 2 + 157.5e6) / (85 * large**3),
        module * teeth / 40,
        5 * module / face,
        face / (12 * module),
        (1.5 * small + 1.9) / first,
        (1.1 * large + 1.9) / second,
    ]
    return [cost + 0.7854 * (first * small**2 + second * large**2), *(ratio - 1 for ratio in ratios)]


def three_bar_truss(x):
    outer, middle = x
    stiffness = sqrt(2) * outer**2 + 2 * outer * middle
    stresses = [(sqrt(2) * outer + middle) / stiffness, middle / stiffness, 1 / (outer + sqrt(2) * middle)]
    return [100 * (2 * sqrt(2) * outer + middle), *(2 * stress - 2 for stress in stresses)]


_REDUCER = [(2.6, 3.6), (0.7, 0.8), (17, 28), (7.3, 8.3), (7.3, 8.3), (2.9, 3.9), (5, 5.5)]
PROBLEMS = {
    "spring": (spring, [(0.05, 2), (0.25, 1.3), (2, 15)], (), 0.0126652),
    "pressure vessel": (pressure_vessel, [(1, 99), (1, 99), (10, 200), (10, 200)], (0, 1), 6059.714),
    "welded beam": (welded_beam, [(0.1, 2), (0.1, 10), (0.1, 10), (0.1, 2)], (), 1.724852),
    "speed reducer": (speed_reducer, _REDUCER, (2,), 2994.471),
    "three-bar truss": (three_bar_truss, [(1e-3, 1), (1e-3, 1)], (), 263.8958),
}
