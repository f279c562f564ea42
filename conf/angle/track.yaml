# Holds diversity at `target`: a level, or a list of levels to pass through over the run.
_target_: aos.Track
brings_for:
  sat:
    population: 30  # the entropy of a few rows moves in steps too coarse to hold
    replacement=by_angle: {merit: both}
    replacement=takeover: {merit: both}
