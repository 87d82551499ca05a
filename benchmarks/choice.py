"""Choice and ranking models against their peers, from a DataFrame to standard errors.

Run `python -m benchmarks.choice [ROW ...]`. The mixed logit row reads Train's electricity data
from `../shared/data/electricity.csv`, and is left out where that is absent.
"""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from benchmarks.pps_tables import DATA
from benchmarks.ranking import Row, report
from benchmarks.ranking_data import entity_names, long_choices, rankings
from benchmarks.timing import best_seconds, sized
from pref_widgets.random_utility import ConditionalLogit, MixedLogit, PlackettLuce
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


def mixed_logit() -> Iterator[Row]:
    import xlogit

    if not DATA.is_dir():
        return
    table, draws = pd.read_csv(DATA / "electricity.csv"), sized(600, 8)
    names = ["pf", "cl", "loc", "wk", "tod", "seas"]
    arguments = table[names], table.choice, names, table.alt, table.chid, dict.fromkeys(names, "n")

    def peer() -> None:
        xlogit.MixedLogit().fit(*arguments, panels=table.id, n_draws=draws, verbose=0)

    def ours() -> None:
        task = ChoiceTask.from_long(table, "chid", "alt", "choice", names, groups="id")
        model = MixedLogit(dict.fromkeys(names, "normal"), draws=draws, intercepts=False)
        model.fit_task(task, progress=False).coefficients()

    work = "Panel mixed logit on the electricity data, 600 draws"
    yield work, "xlogit", best_seconds(peer, 1), best_seconds(ours, 2)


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
    report({"logit": conditional_logit, "mixed": mixed_logit, "rankings": plackett_luce})
