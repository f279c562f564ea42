# Turkey and Poli's twelve crossovers and their mutation, with two uniform resets.
_target_: ea.real.generational.paper_operators
