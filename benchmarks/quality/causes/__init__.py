"""Faults that are planted in runs of real optimisers, for the diagnosis to name."""
