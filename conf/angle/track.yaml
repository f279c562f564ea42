# Holds diversity at `target`: a level, or a list of levels to pass through over the run.
_target_: aos.Track
