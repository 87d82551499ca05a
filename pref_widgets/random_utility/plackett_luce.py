"""Plackett-Luce: a ranking as one conditional logit choice after another."""

from pref_widgets.random_utility.conditional_logit import ConditionalLogit


class PlackettLuce(ConditionalLogit):
    """Each place goes to j with probability exp(u_j) / sum(exp(u)) over the alternatives left.

    Tied alternatives are each picked from the same remaining set (Breslow's method). Those tied
    for last, or unranked, are only known to come after the others. The parameters are those of
    `ConditionalLogit`.
    """

    task_kinds = ("ranking",)
