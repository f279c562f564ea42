"""What one run did, why it ended as it did, and what to try."""

from analysis.diagnosis.diagnosis import Diagnosis, diagnose

__all__ = ["Diagnosis", "diagnose"]
