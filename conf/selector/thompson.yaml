# Thompson sampling of gain per cost, discounted.
_target_: aos.Thompson
