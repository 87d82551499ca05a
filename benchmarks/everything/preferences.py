"""Tasks, models, metrics, evaluation and their charts."""

import io
from contextlib import redirect_stdout
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from benchmarks.everything import inputs
from benchmarks.everything.stopwatch import Stopwatch
from benchmarks.ranking_data import arena
from benchmarks.timing import sized
from pref_widgets import catalogue, charts, evaluation, metrics, utils
from pref_widgets.base import ClassificationReducer
from pref_widgets.data_processing import RankingPosetVec, SubsetPosetVec
from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import (
    BradleyTerry,
    ConditionalLogit,
    DynamicBradleyTerry,
    LatentClassLogit,
    MaxDiff,
    MixedLogit,
    NestedLogit,
    PlackettLuce,
    Thurstone,
)
from pref_widgets.task import (
    ChoiceTask,
    PairwiseComparisonTask,
    PrefTask,
    RankingTask,
    without_bad_rows,
)

MOST_FIT_GROWTH = 13
SIDES, GOALS = ["HomeTeam", "AwayTeam"], ["HomeGoals", "AwayGoals"]
BY_BRAND = {
    name: {brand: f"{name}.{brand}" for brand in inputs.BRANDS} for name in ("feat", "price")
}
OF_PREDICTIONS = (
    *(metrics.accuracy, metrics.precision, metrics.recall, metrics.f1_score),
    *(metrics.true_positives, metrics.true_negatives),
    *(metrics.false_positives, metrics.false_negatives),
    *(metrics.kendall_tau, metrics.top_k_accuracy),
)


def football_task(scale: int, features: Any = None) -> PrefTask:
    return PairwiseComparisonTask.from_scores(inputs.football(scale), SIDES, GOALS, features)


def ladder_task(scale: int) -> PrefTask:
    return PairwiseComparisonTask(inputs.ladder(scale), ["winner", "loser"], "winner")


def purchases_task(copies: int) -> PrefTask:
    return ChoiceTask.from_wide(inputs.purchases(copies), "choice", BY_BRAND, groups="id")


def games(watch: Stopwatch) -> None:
    """Bundesliga games, resampled to 100,000 and 1,000,000"""
    table = inputs.football(watch.scale)
    watch.call(PairwiseComparisonTask, table, SIDES, "Winner", features_to_use=None)
    task = watch.call(PairwiseComparisonTask.from_scores, table, SIDES, GOALS)
    watch.call(
        without_bad_rows, PairwiseComparisonTask.from_scores, table, SIDES, GOALS, groups="Date"
    )
    with watch("`PrefTask.check`"):
        repr(task.check)
    model = _fit(watch, BradleyTerry(), task)
    _fit(watch, Thurstone(), task)
    davidson = _fit(watch, BradleyTerry(ties="davidson", position_effect=True), task, "draws")
    featured = football_task(watch.scale, ["Round", "Year"])
    _fit(watch, BradleyTerry(), featured, "features")
    rows = _fit(watch, ClassificationReducer(LogisticRegression()), featured).model_input
    with watch("scikit-learn's `LogisticRegression` alone, on the reducer's table"):
        LogisticRegression().fit(rows.iloc[:, 1:], rows.iloc[:, 0])
    watch.call(model.leaderboard)
    with watch("`BradleyTerry.leaderboard`, 100 bootstrap rounds"):
        model.leaderboard(bootstrap=100)
    watch.call(davidson.predict_draw_proba, task)
    watch.call(model.covariance)
    watch.call(model.draw_params, 1000)
    watch.call(model.describe_errors)
    for report in (model.rank_entities, model.win_matrix, davidson.coefficients, model.summary):
        watch.call(report)
    search = _fit(watch, GridSearchCV(BradleyTerry(), {"alpha": [1, 10]}, cv=3), task, "6 fits")
    _draw(watch, charts.grid_search, watch.call(search.inspect_results))


def scoring(watch: Stopwatch) -> None:
    """Predictions, metrics and evaluation, on the same games"""
    task = football_task(watch.scale)
    models = {"logit": BradleyTerry().fit_task(task), "probit": Thurstone().fit_task(task)}
    model, truth, clubs = models["logit"], task.truth, task.entities[:12].tolist()
    predicted = watch.call(model.predict_task, task)
    for name in ("choice_task", "ranking_task", "scores", "shares"):
        watch.call(getattr(model, f"predict_{name}"), task)
    chances = watch.call(model.predict_proba_task, task, clubs[:3])
    rivals = models["probit"].predict_proba_task(task, clubs[:3])
    losses = watch.call(
        metrics.decision_log_losses, truth, watch.call(model.predict_proba_rows, task)
    )
    for metric in OF_PREDICTIONS:
        watch.call(metric, truth, predicted)
    watch.call(metrics.log_loss, truth, chances)
    watch.call(metrics.log_loss_compare_with_t_test, truth, chances, rivals)
    watch.call(metrics.paired_t_test, losses, losses[::-1])
    with redirect_stdout(io.StringIO()):
        watch.call(utils.nice_print_results, chances)
    _, test = watch.call(evaluation.hold_out, task)
    with watch("`evaluation.hold_out`, by dates in text"):
        evaluation.hold_out(task, time=inputs.football(watch.scale).Date)
    watch.call(evaluation.overlap, model.task_, test)
    watch.call(evaluation.fitted_task, model, models)
    watch.call(evaluation.compare, models, task)
    watch.call(evaluation.record, model, task, clubs[0])
    _draw(watch, charts.calibration, watch.call(evaluation.calibration, models, task))
    _draw(watch, charts.rank_moves, watch.call(evaluation.rank_moves, models))
    _draw(watch, charts.head_to_head, watch.call(evaluation.head_to_head, model, task, clubs))
    _draw(watch, charts.what_if, watch.call(model.what_if, clubs[:2]))


def choices(watch: Stopwatch) -> None:
    """Yogurt purchases, repeated to 48,240 and 482,400; for mixed logit, 2,412 and 24,120"""
    copies = 20 * watch.scale
    table, rows = inputs.purchases(copies), inputs.long_purchases(copies)
    task = watch.call(ChoiceTask.from_wide, table, "choice", BY_BRAND, groups="id")
    watch.call(ChoiceTask.from_long, rows, "trip", "brand", "chosen", ["feat", "price"])
    lists = table[["choice"]].assign(offer=inputs.ballots(watch.scale).order)
    watch.call(ChoiceTask, lists, "offer", "choice")
    watch.call(task.take, slice(None, None, 2))
    watch.call(task.with_feature, "price", np.sqrt, "dannon")
    model = _fit(watch, ConditionalLogit(), task)
    _fit(watch, NestedLogit({"big": inputs.BRANDS[:2]}), task)
    mixed = MixedLogit({"price": "normal"}, draws=100)
    _fit(watch, mixed, panel := purchases_task(watch.scale))
    for fitted, offers in ((model, task), (mixed, panel)):
        watch.call(fitted.predict_shares, offers)
    watch.call(model.what_if, inputs.BRANDS, {"price": {"dannon": 5}})
    _draw(watch, charts.coefficients, watch.call(model.coefficients))
    watch.call(model.willingness_to_pay, "price")
    watch.call(model.elasticities, task, "price")
    watch.call(model.importances)
    _draw(watch, charts.part_worths, watch.call(model.part_worths))
    curve = watch.call(model.share_curve, task.offer(inputs.BRANDS), "price", "dannon", range(15))
    _draw(watch, charts.share_curve, curve)
    watch.call(mixed.individual_coefficients)
    watch.call(_fit(watch, LatentClassLogit(3), panel).predict_classes, panel)
    watch.call(evaluation.explained_coefficients, model)
    watch.call(evaluation.feature_power, task)
    watch.call(catalogue.register_model, catalogue.ModelEntry("own", "Own", "", ConditionalLogit))
    watch.call(catalogue.unregister_model, "own")


def rankings(watch: Stopwatch) -> None:
    """Ballots of four, 48,240 and 482,400; and 1,128 lecturers, marked 7,000 and 73,000 times"""
    ballots, marks = inputs.ballots(watch.scale), inputs.ratings(watch.scale)
    task = watch.call(RankingTask, ballots, "order")
    watch.call(RankingTask.from_wide, ballots, inputs.BRANDS)
    _fit(watch, PlackettLuce(), task)
    _fit(watch, MaxDiff(), task)
    truth = watch.call(RankingPosetVec, ballots.order)
    watch.call(truth.pairwise_reducer)
    watch.call(truth.classifier_reducer)
    with watch("`PosetVector.top_input_data` and `boot_input_data`"):
        top, boot = truth.top_input_data, truth.boot_input_data
    watch.call(SubsetPosetVec, top, boot)
    tied = watch.call(RankingTask.from_long, marks, "s", "d", "y", ascending=False)
    model = _fit(watch, PlackettLuce(), tied, "lecturers")
    _fit(watch, BradleyTerry(), tied, "lecturers")
    watch.call(model.leaderboard)
    watch.call(metrics.kendall_tau, tied.truth, watch.call(model.predict_task, tied))
    watch.call(evaluation.compare, {"model": model}, tied)


def readers(watch: Stopwatch) -> None:
    """Other layouts: the games above, as doubles and from both sides, and the ballots above"""
    table, ballots = inputs.football(watch.scale).dropna(), inputs.ballots(watch.scale)
    with watch("`PairwiseComparisonTask.from_scores`, with dates, groups and slices"):
        task = PairwiseComparisonTask.from_scores(
            table, SIDES, GOALS, time="Date", groups=["Year", "Round"], slices="Year"
        )
    watch.call(task.answered)
    watch.call(task.grouping, "Round")
    watch.call(task.time_of, "2000-01-31")
    turned = table.rename(columns=dict(zip(SIDES + GOALS, SIDES[::-1] + GOALS[::-1], strict=True)))
    both = pd.concat([table, turned])
    with watch("`PairwiseComparisonTask.from_scores`, with twins"):
        PairwiseComparisonTask.from_scores(both, SIDES, GOALS)
    doubles = table.assign(home=table.Round, away=-table.Year)
    teams = [["HomeTeam", "home"], ["AwayTeam", "away"]]
    watch.call(PairwiseComparisonTask.from_teams, doubles, teams, scores=GOALS)
    size = int(sized(300, 10) * watch.scale**0.5)
    watch.call(
        PairwiseComparisonTask.from_matrix, np.random.default_rng(0).poisson(3, (size, size))
    )
    picks = ballots.assign(best=ballots.order.str[0], worst=ballots.order.str[-1])
    watch.call(RankingTask.from_best_worst, picks, None, "order", "best", "worst")
    text = ballots.assign(order=ballots.order.map(" > ".join))
    with watch("`RankingTask`, from text"):
        RankingTask(text, "order")


def entities(watch: Stopwatch) -> None:
    """Seeded games: 30,000 among 1,000 players, and 300,000 among 10,000"""
    task = ladder_task(watch.scale)
    with watch("`PrefTask.check`"):
        repr(task.check)
    model = _fit(watch, BradleyTerry(), task)
    _draw(watch, charts.leaderboard, watch.call(model.leaderboard))
    watch.call(model.summary)
    watch.call(model.predict_shares, task)
    with watch("`BradleyTerry.leaderboard`, 10 bootstrap rounds"):
        model.leaderboard(bootstrap=10)


def evaluating(watch: Stopwatch) -> None:
    """A seeded arena log of 50 models, 100,000 and 1,000,000 games, with 10 slices and 20 judges"""
    log = arena(100_000 * watch.scale, 50)
    rng = np.random.default_rng(0)
    for name, count in {"category": 10, "judge": 20, "len_a": 500, "len_b": 500}.items():
        log[name] = rng.integers(count, size=len(log))
    task = PairwiseComparisonTask(log, ["model_a", "model_b"], "winner", slices="category")
    model, style = _fit(watch, BradleyTerry(), task, "slices"), {"length": ["len_a", "len_b"]}
    watch.call(model.difference, *model.entities_[:2])
    with watch("`BradleyTerry.leaderboard`, of a slice"):
        model.leaderboard(slice=0)
    _draw(watch, charts.slice_differences, watch.call(model.slice_differences))
    watch.call(evaluation.judges, task, "judge")
    watch.call(evaluation.without_judges, task, "judge", [0])
    watch.call(evaluation.with_style, task, style)
    watch.call(evaluation.style_control, model, task, style)
    watch.call(evaluation.next_pairs, model, 100)


def dynamics(watch: Stopwatch) -> None:
    """Those seeded games, spread over ten years"""
    table = inputs.ladder(watch.scale)
    table = table.assign(date=pd.date_range("2010", "2020", periods=len(table)).normalize())
    task = PairwiseComparisonTask(table, ["winner", "loser"], "winner", time="date")
    watch.call(DynamicBradleyTerry.suits, task)
    model = _fit(watch, DynamicBradleyTerry(), task)
    with watch("`DynamicBradleyTerry.leaderboard`, at a date"):
        leaders = model.leaderboard(at=2015)["entity"][:4].tolist()
    watch.call(model.history)
    watch.call(model.absent_entities)
    watch.call(model.predict_proba_rows, task)
    _draw(watch, charts.history, model.history(leaders, 200))
    _draw(watch, charts.backtest, watch.call(evaluation.backtest, model, task, 2, progress=False))


def _fit(watch: Stopwatch, model: Any, task: PrefTask, remark: str = "") -> Any:
    label = f"`{type(model).__name__}.fit_task`" + (remark and f", {remark}")
    uncached = task.replace()
    with watch(label, MOST_FIT_GROWTH):
        return model.fit_task(uncached, progress=False)


def _draw(watch: Stopwatch, chart: Any, table: Any) -> None:
    with watch(f"`charts.{chart.__name__}`, to JSON"):
        chart(table).to_json()
