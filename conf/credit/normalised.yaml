# Each score over its cost, then over the highest.
_target_: aos.NormalisedCredit
