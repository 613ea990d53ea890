"""Evidence and constraints into orders and confidence."""

from unshuffle.solve.choice import solve
from unshuffle.solve.constraints import ConstraintError, Constraints
from unshuffle.solve.feasibility import check_constraints
from unshuffle.solve.solution import Alternative, Marginals, Solution

__all__ = [
    "Alternative",
    "ConstraintError",
    "Constraints",
    "Marginals",
    "Solution",
    "check_constraints",
    "solve",
]
