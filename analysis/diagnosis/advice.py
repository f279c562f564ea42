"""What to try, for a search of which only the log is known. benchmarks/quality/causes follows this advice."""

from analysis.diagnosis.evidence import Evidence

LARGER = 4
"""The factor by which to enlarge a population."""
_FIXED = {
    "improving": "A larger budget should find better.",
    "flat": "Check that the objective depends on the genes. If it does, give it a slope: grade near misses, "
    "and let a penalty grow with the violation.",
    "no selection": "Let cost decide: make the better individuals parents, or let them survive. In "
    "annealing, lower the temperature.",
    "reversed": "Negate the objective that the optimiser is given. But check first that the diagnosis has "
    "the right sign: the observer takes lower values for better, unless aos diagnose has --maximize.",
    "noisy": "Evaluate one individual twice. If its costs differ, the best is a lucky draw. If they do not, "
    "the steps are too large for so rugged an objective.",
}


def patience(run: Evidence) -> int:
    """The evaluations without a gain after which to start again: a twentieth of the run, in whole blocks."""
    return max(1, run.snapshots // 20) * run.evaluations // run.snapshots


def advise(finding: str, run: Evidence) -> str:
    if finding in _FIXED:
        return _FIXED[finding]
    restart = f"start again from new individuals whenever {patience(run):,} evaluations gain under 0.1%, and "
    larger = f"make the population, if there is one, {LARGER} times as large"
    return f"If that best is not good enough, {'' if run.restarts else restart}{larger}."
