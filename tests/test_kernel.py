"""A real kernel's half of each conversation with the page. It needs no browser, so it also runs on
the oldest libraries, which are Colab's."""

import json
from collections import defaultdict

import pytest
from jupyter_client.manager import start_new_kernel

from pref_widgets.widgets import workspace
from tests.widgets.support import unpack

PATIENCE = 120
WIDGET_MIME = "application/vnd.jupyter.widget-view+json"
GAMES = """
import pandas as pd
games = pd.DataFrame({"winner": list("AABAC" * 8), "loser": list("BCCBB" * 8)})
"""
# The kernel's own messaging still needs its thread.
NO_THREADS = """
import threading
def start(thread, start=threading.Thread.start):
    if not type(thread).__module__.startswith("zmq"):
        raise RuntimeError("can't start new thread")
    start(thread)
threading.Thread.start = start
"""


class Page:
    """Keeps each widget's state, from the messages that a browser would get."""

    def __init__(self, client):
        self.client, self.states, self.shown = client, defaultdict(dict), None

    def until(self, condition):
        while not (found := condition()):
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            kind, content = message["msg_type"], message["content"]
            assert kind != "error" and content.get("name") != "stderr", content
            if kind in ("comm_open", "comm_msg"):
                self.states[content["comm_id"]].update(content["data"].get("state", {}))
            elif kind == "display_data" and WIDGET_MIME in content["data"]:
                self.shown = content["data"][WIDGET_MIME]["model_id"]
        return found

    def run(self, code, **expressions):
        reply = self.client.execute(
            code, user_expressions=expressions, allow_stdin=True, reply=True, timeout=PATIENCE
        )["content"]
        assert reply["status"] == "ok", reply
        return reply["user_expressions"]

    def show(self, code):
        """The model id of the widget that this cell displays, and its state."""
        self.shown = None
        self.run(code)
        return self.until(lambda: self.shown), self.states[self.shown]

    def send(self, model_id, **data):
        message = self.client.session.msg("comm_msg", {"comm_id": model_id, "data": data})
        self.client.shell_channel.send(message)

    def act(self, model_id, action):
        self.send(model_id, method="custom", content={"id": "1", "action": action, "args": {}})

    def ask_as_the_sidebar(self, **request):
        module = f"__import__({workspace.__name__!r}, fromlist=['ask'])"
        answer = self.run("", answer=f"{module}.ask({json.dumps(request)!r})")["answer"]
        return json.loads(answer["data"][workspace.ANSWER_MIME])


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    manager, client = start_new_kernel(startup_timeout=PATIENCE)
    page = Page(client)
    page.run(GAMES)
    yield page
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def ranking(page, viewer):
    return unpack(page.until(lambda: viewer.get("_page"))["blocks"][-1]["rows"])["name"].tolist()


def test_each_widget_answers_its_view(page):
    model_id, explorer = page.show("%load_ext pref_widgets\n%pps games")
    page.until(lambda: explorer["_findings"] is not None)
    assert len(unpack(explorer["_cells"])) == 4
    assert "export" in page.states[explorer["_runtime"].removeprefix("anywidget:")]["source"]
    page.send(model_id, method="update", state={"selected": ["winner", "loser"]})
    assert page.until(lambda: explorer["_pair"])["pair"] == ["winner", "loser"]

    model_id, builder = page.show("from pref_widgets import TaskBuilder\nTaskBuilder(games)")
    page.act(model_id, "fit")
    viewer_id = page.until(lambda: builder["_viewer"]).removeprefix("anywidget:")
    viewer = page.states[viewer_id]
    assert ranking(page, viewer)[0] == "A"
    page.send(viewer_id, method="update", state={"view": "head_to_head"})
    page.until(lambda: viewer["_page"]["view"] == "head_to_head")

    page.run("games = games[:20]")
    page.until(lambda: explorer["_changes"] and builder["_changes"])


def test_the_sidebar_is_answered_whatever_formats_the_text(page):
    page.run("%load_ext rich\nfrom pref_widgets.task import PairwiseComparisonTask")
    page.run("task = PairwiseComparisonTask(games, ['winner', 'loser'], 'winner')")
    answer = page.ask_as_the_sidebar(action="open", key="one", kind="viewer", name="task")
    assert [variable["name"] for variable in answer["variables"]] == ["games", "task"]
    assert answer["listening"]
    while not answer["views"]["one"]["modelId"]:
        assert not answer["views"]["one"]["failure"]
        answer = page.ask_as_the_sidebar(action="list")
    assert ranking(page, page.states[answer["views"]["one"]["modelId"]])[0] == "A"


def test_a_kernel_that_can_start_no_thread_gives_scores_findings_and_a_fit(page):
    page.run(NO_THREADS)
    _, explorer = page.show("%load_ext pref_widgets\n%pps games")
    page.until(lambda: explorer["_findings"] is not None)
    assert (len(unpack(explorer["_cells"])), explorer["error"]) == (4, "")
    model_id, builder = page.show("from pref_widgets import TaskBuilder\nTaskBuilder(games)")
    page.act(model_id, "fit")
    viewer_id = page.until(lambda: builder["_viewer"]).removeprefix("anywidget:")
    assert ranking(page, page.states[viewer_id])[0] == "A"
