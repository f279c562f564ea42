# The scores as they came.
_target_: aos.RawCredit
