# How many operators each one dominates. The angle plays no part.
_target_: aos.ParetoDominance
