# No snapshots, and so no diagnosis.
_target_: null
