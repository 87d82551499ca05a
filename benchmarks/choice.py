"""Choice and ranking models against their peers, from a DataFrame to standard errors.

Run `python -m benchmarks.choice [ROW ...]`.
"""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from benchmarks.ranking import Row, report
from benchmarks.ranking_data import entity_names, long_choices, rankings
from benchmarks.timing import best_seconds, sized
from pref_widgets.random_utility import ConditionalLogit, PlackettLuce
from pref_widgets.task import ChoiceTask, RankingTask


def conditional_logit() -> Iterator[Row]:
    from xlogit import MultinomialLogit

    table = long_choices(200_000, 5, 10)
    names = [f"x{number}" for number in range(10)]

    def peer() -> None:
        MultinomialLogit().fit(table[names], table.chosen, names, table.alt, table.id, verbose=0)

    def ours() -> None:
        task = ChoiceTask.from_long(table, "id", "alt", "chosen", names)
        ConditionalLogit().fit_task(task).coefficients()  # With intercepts, which the peer skips.

    work = "Conditional logit, 200,000 decisions x 5 alternatives x 10 features"
    yield work, "xlogit", best_seconds(peer, 2), best_seconds(ours)


def plackett_luce() -> Iterator[Row]:
    import choix

    n_entities = sized(500, 15)
    numbers = rankings(sized(50_000, 200), 10, n_entities)
    table = pd.DataFrame({"ranking": entity_names(500)[numbers].tolist()})
    peer = best_seconds(partial(choix.ilsr_rankings, n_entities, numbers.tolist()), 1)
    ours = best_seconds(
        lambda: PlackettLuce().fit_task(RankingTask(table, "ranking")).leaderboard()
    )
    yield "Plackett-Luce, 50,000 rankings of 10 out of 500", "`choix.ilsr_rankings`", peer, ours


if __name__ == "__main__":
    report({"logit": conditional_logit, "rankings": plackett_luce})
