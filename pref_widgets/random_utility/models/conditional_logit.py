"""McFadden's conditional logit."""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from pref_widgets.random_utility.model import UtilityModel


@dataclass(repr=False, eq=False)
class ConditionalLogit(UtilityModel):
    """P(j is chosen) = exp(u_j) / sum(exp(u)) over the alternatives on offer.

    Parameters
    ----------
    alpha : float or "learn", optional
        By default, maximum likelihood where that is sound, and elsewhere a prior that is learnt
        from the data. "learn" puts that prior on every strength. A number adds the penalty
        `alpha * sum(w**2)` on strengths and coefficients in raw units.
    method : {"Newton-CG", "BFGS"}, default="Newton-CG"
        The solver.
    initial_params : array-like, optional
        The strengths in sorted order of entity, then optionally the coefficients.
    max_iter : int, optional
        The most steps that the solver takes.
    tol : float, default=1e-5
        The solver stops when no scaled parameter moves by more than this.
    intercepts : bool, default=True
        Whether each entity has a strength of its own; `leaderboard` reports them.
    per_alternative : name or list of names, optional
        Features that get a coefficient for each entity, named `feature:entity`.
    position_effect : bool or "auto", default="auto"
        Whether a game's first side has an advantage. "auto" fits one if the task has decision
        features and can identify it. Otherwise the fit warns if the games clearly show one.
    """

    alpha: float | str | None = None
    method: str = "Newton-CG"
    initial_params: Any = None
    max_iter: int | None = None
    tol: float = 1e-5
    _: KW_ONLY
    intercepts: bool = True
    per_alternative: Any = None
    position_effect: bool | str = "auto"

    task_kinds: ClassVar[Collection[str]] = ("choice", "subset")
