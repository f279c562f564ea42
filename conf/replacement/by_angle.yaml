# The one that serves the angle least goes: by merit at pi/2, by crowding at 0.
_target_: ea.ReplaceByAngle
