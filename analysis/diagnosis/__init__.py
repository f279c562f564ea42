"""What one run did, why it ended as it did, and what to try."""

from analysis.diagnosis.diagnosis import SOLVED, Diagnosis, diagnose, to_the_end

__all__ = ["SOLVED", "Diagnosis", "diagnose", "to_the_end"]
