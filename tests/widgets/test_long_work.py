"""Streaming, cancelling and closing, under an event loop as in a kernel."""

import asyncio
import gc
import subprocess
import sys
import threading
import weakref

import pandas as pd
import pytest

from pref_widgets import PPSExplorer, RankingViewer, TaskBuilder, pps
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask
from pref_widgets.widgets import job, runtime
from pref_widgets.widgets.job import Job
from tests.widgets.pages import live_rows, saved_html
from tests.widgets.support import call, mixed_table, open_widgets, screen, state_json, unpack


@pytest.fixture
def gate(monkeypatch):
    """Lets the engine score one feature for each release."""
    gate, blocks = threading.Semaphore(0), pps.Scorer.blocks

    def gated(scorer, features, targets, **options):
        for feature in features:
            assert gate.acquire(timeout=30)
            yield from blocks(scorer, [feature], targets, **options)

    monkeypatch.setattr(pps.Scorer, "blocks", gated)
    monkeypatch.setattr(job, "QUICK_SECONDS", 0)
    yield gate
    gate.release(1000)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def test_scores_stream_in_and_can_be_cancelled_and_resumed(gate):
    table = mixed_table()

    async def scenario():
        explorer = PPSExplorer(table)
        assert "Not every pair" in saved_html(explorer)
        gate.release(2)
        await until(lambda: screen(explorer).progress["label"] == "Scored 12 of 36 pairs")
        assert set(unpack(screen(explorer).cells)["feature"]) == {"x", "y"}
        call(explorer, "cancel")
        assert (screen(explorer).progress, screen(explorer).cancelled, len(explorer.scores)) == (
            None,
            True,
            12,
        )
        call(explorer, "resume")
        gate.release(100)
        await until(lambda: screen(explorer).findings is not None)
        assert not screen(explorer).cancelled
        return explorer.scores

    pd.testing.assert_frame_equal(asyncio.run(scenario()), pps.matrix(table))


def test_a_download_while_scoring_gives_what_is_on_screen_at_once(gate):
    async def scenario():
        explorer = PPSExplorer(mixed_table())
        gate.release(2)
        await until(lambda: screen(explorer).progress["label"] == "Scored 12 of 36 pairs")
        assert len(call(explorer, "csv")["result"].splitlines()) == 1 + 12
        call(explorer, "cancel")
        assert screen(explorer).cancelled

    asyncio.run(scenario())


def test_correlations_do_not_wait_for_the_scores(gate):
    table = mixed_table()

    async def scenario():
        explorer = PPSExplorer(table)
        explorer.measure = "pearson"
        await until(lambda: len(unpack(screen(explorer).cells)) == 36)
        assert screen(explorer).progress["label"] == "Scored 0 of 36 pairs"
        early = unpack(screen(explorer).cells)
        assert early["value"][1] == round(table["x"].corr(table["y"]), 3)
        call(explorer, "cancel")
        assert call(explorer, "csv")["result"].splitlines()[0] == "x,y,pearson"
        call(explorer, "resume")
        gate.release(100)
        assert len(explorer.scores) == 36
        pd.testing.assert_frame_equal(unpack(screen(explorer).cells), early)

    asyncio.run(scenario())


def test_a_difference_streams_in_and_counts_both_tables(gate):
    async def scenario():
        explorer = PPSExplorer(mixed_table(), "y", compare_with=mixed_table(seed=1))
        gate.release(6)
        await until(lambda: screen(explorer).progress["label"] == "Scored 6 of 10 pairs")
        call(explorer, "cancel")
        assert (
            unpack(screen(explorer).cells)["feature"].tolist()
            == explorer.scores["x"].tolist()
            == ["x"]
        )

    asyncio.run(scenario())


def test_a_cancel_that_a_new_target_overtakes_leaves_its_findings_to_come(gate):
    table = mixed_table()

    async def scenario():
        explorer = PPSExplorer(table)
        gate.release(100)
        explorer.set_state({"target": "y"})
        assert len(explorer.scores) == 5
        call(explorer, "cancel")
        await until(lambda: screen(explorer).findings is not None)
        assert not screen(explorer).cancelled
        assert explorer.findings == pps.find(table, "y") != []

    asyncio.run(scenario())


def test_reading_the_scores_waits_for_the_latest_settings(gate):
    table = mixed_table()

    async def scenario():
        explorer = PPSExplorer(table)
        explorer.sample = 50
        threading.Timer(0.1, gate.release, [100]).start()
        return explorer.scores

    pd.testing.assert_frame_equal(asyncio.run(scenario()), pps.matrix(table, sample=50))


def test_an_interrupt_stops_the_work_and_leaves_the_widget_usable(gate, monkeypatch):
    def interrupt(job, seconds=None):
        raise KeyboardInterrupt

    async def scenario():
        explorer = PPSExplorer(mixed_table())
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Job, "wait", interrupt)
            _ = explorer.scores
        assert screen(explorer).cancelled
        gate.release(100)
        explorer.target = "y"
        assert len(explorer.scores) == 5

    asyncio.run(scenario())


def test_an_error_on_the_thread_appears_in_the_widget(monkeypatch):
    def fail(*args, **kwargs):
        raise MemoryError("no room for the scores")

    async def scenario():
        explorer = PPSExplorer(mixed_table(), "y")
        monkeypatch.setattr(pps.Scorer, "blocks", fail)
        explorer.target = None
        await until(lambda: explorer.error)
        assert (explorer.error, screen(explorer).progress) == ("no room for the scores", None)
        with pytest.raises(ValueError, match="no room"):
            _ = explorer.scores

    asyncio.run(scenario())


def test_a_host_without_threads_gets_every_result(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    table = mixed_table()
    games = pd.DataFrame({"winner": list("ABAA" * 5), "loser": list("BCCB" * 5)})

    async def scenario():
        with monkeypatch.context() as patch:
            patch.setattr(threading.Thread, "start", refuse)
            explorer, builder = PPSExplorer(table), TaskBuilder(games)
            assert len(unpack(screen(explorer).cells)) == 36
            await until(lambda: screen(explorer).findings is not None)
            call(builder, "fit")
            assert live_rows(builder.viewer)["name"].tolist() == ["A", "B", "C"]
            return explorer.scores

    pd.testing.assert_frame_equal(asyncio.run(scenario()), pps.matrix(table))


def test_the_runtime_is_shared_and_remade_once_closed():
    first, second = PPSExplorer(mixed_table()), PPSExplorer(mixed_table())
    assert screen(first).runtime == screen(second).runtime
    assert len(state_json(second)) < 60_000 < len(runtime.source())
    assert call(second, "runtime_source")["result"] == runtime.source()
    open_widgets[screen(first).runtime.removeprefix("anywidget:")].close()
    assert screen(PPSExplorer(mixed_table())).runtime != screen(first).runtime


def explorer_of(games):
    explorer = PPSExplorer(games)
    return explorer, [games, explorer._table]


def builder_of(games):
    builder = TaskBuilder(games)
    return builder, [games, builder.task, builder.model]


def viewer_of(games):
    task = PairwiseComparisonTask(games, ["winner", "loser"], "winner")
    model = BradleyTerry().fit_task(task)
    return RankingViewer(model, task), [games, task, model]


@pytest.mark.parametrize("create", [explorer_of, builder_of, viewer_of])
def test_closed_widgets_leave_no_thread_comm_or_frame(create):
    references, closed = [], []

    def open_and_close():
        widget, held = create(pd.DataFrame({"winner": list("ABCA" * 5), "loser": list("BCAC" * 5)}))
        references.extend(map(weakref.ref, held))
        widget.close()
        closed.append(widget)

    async def scenario():
        runtime.reference()
        comms = set(open_widgets)
        for _ in range(100):
            open_and_close()
        await until(lambda: all(t.name != "pref_widgets" for t in threading.enumerate()))
        await asyncio.sleep(0.2)
        gc.collect()
        assert set(open_widgets) == comms
        assert sum(reference() is not None for reference in references) == 0

    asyncio.run(scenario())


def test_a_script_that_leaves_a_comparison_open_exits_cleanly():
    script = (
        "import pandas as pd, pref_widgets\n"
        "table = pd.DataFrame({'a': list('abab') * 9, 'b': [1, 2, 3, 4] * 9})\n"
        "explorer = pref_widgets.PPSExplorer(table, compare_with=table[:20])"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")
