# Holds diversity at `target`: a level, or a list of levels to pass through over the run.
_target_: aos.Track
brings:
  population: 30  # the diversity of a few rows moves in steps too coarse to hold
  replacement=by_angle: {merit: cost}  # by age, it narrows too slowly for a low target
