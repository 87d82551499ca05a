"""MaxDiff: best-worst scaling."""

from pref_widgets.random_utility.family import Family
from pref_widgets.random_utility.likelihoods import Design, Likelihood, ranking_likelihood
from pref_widgets.random_utility.models.conditional_logit import ConditionalLogit
from pref_widgets.random_utility.scaling import Scaling
from pref_widgets.task import PrefTask


class MaxDiff(ConditionalLogit):
    """The best is chosen as in conditional logit, then the worst of the rest by exp(-u).

    Of a longer ranking it reads the first and the last place. Predictions are of the best.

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

    @classmethod
    def suits(cls, task: PrefTask) -> bool:
        """Whether the model is a natural one for the task: it records a best and a worst.

        Parameters
        ----------
        task : PrefTask
            The decisions.

        Returns
        -------
        bool
            Other tasks still run, by reduction.
        """
        return super().suits(task) and task.is_best_worst

    def _family(self, scaling: Scaling) -> Family:
        return BestWorstFamily(scaling)


class BestWorstFamily(Family):
    def likelihood(self, design: Design) -> Likelihood:
        if design.truth.paired:
            return super().likelihood(design)
        return ranking_likelihood(design, best_worst=True)
