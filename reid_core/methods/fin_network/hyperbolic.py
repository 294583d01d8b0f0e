"""Distance in the Poincaré ball, whose curvature is -1."""

from typing import Any


def cosh_of_distances(one: Any, other: Any) -> Any:
    """Between each row of one and each of the other, for numpy and torch alike."""
    own, others = (one**2).sum(1)[:, None], (other**2).sum(1)[None]
    return 1 + 2 * (own + others - 2 * one @ other.T).clip(min=1e-6) / ((1 - own) * (1 - others))
