# For operators that no angle can steer.
_target_: null
