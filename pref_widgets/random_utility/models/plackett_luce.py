"""Plackett-Luce: a ranking as one conditional logit choice after another."""

from pref_widgets.random_utility.models.conditional_logit import ConditionalLogit


class PlackettLuce(ConditionalLogit):
    """Each place goes to j with probability exp(u_j) / sum(exp(u)) over the alternatives left.

    Tied alternatives came in some order that is not known, so every order of them counts. Those
    unranked are only known to come after the others.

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

    task_kinds = ("ranking",)
