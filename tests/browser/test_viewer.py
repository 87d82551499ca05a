from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.browser.test_builder import pick, press

MODEL = """
import warnings
import numpy as np, pandas as pd
from pref_widgets import RankingViewer
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask

rng = np.random.default_rng(0)
names = np.array(["__proto__", "<b>bold</b>", *(f"player {n}" for n in range(2, 10_000))])
first = np.arange(200_000) % 10_000
second = (first + rng.integers(1, 10_000, size=len(first))) % 10_000
games = pd.DataFrame({"a": names[first], "b": names[second], "rested": rng.random(len(first))})
games["won"] = rng.logistic(size=len(games)) < (second - first) / 5000 + games["rested"]
with warnings.catch_warnings(action="ignore"):
    model = BradleyTerry().fit_task(PairwiseComparisonTask(games, ["a", "b"], "won", "a"))
viewer = RankingViewer(model)
viewer
"""


def test_every_view_of_ten_thousand_entities(lab):
    lab.run_notebook(MODEL)
    viewer = lab.widget("ranking-viewer")
    rows = viewer.get_by_test_id("standings").get_by_role("button")
    expect(rows).to_have_count(20)
    pick(viewer, "Show", "Top 100")
    expect(viewer.locator(".mark-symbol path")).to_have_count(100)
    press(viewer, "Elo")
    expect(viewer).to_contain_text("An average entity is at 1000.")

    viewer.get_by_label("Search entities").fill("<B>")
    expect(rows).to_have_count(1)
    rows.click()
    expect(viewer.get_by_test_id("record")).to_contain_text("<b>bold</b>")
    assert lab.value("viewer.selected") == "<b>bold</b>"
    picture = ElementTree.fromstring(lab.download(viewer.get_by_role("button", name="Chart")))
    assert "<b>bold</b>" in picture.itertext()

    viewer.get_by_role("tab", name="Head to head").click()
    leader = lab.value("viewer.leaderboard['entity'][0]")
    viewer.get_by_label(f"{leader} against <b>bold</b>").click(position={"x": 3, "y": 3})
    expect(viewer.get_by_test_id("record")).to_contain_text(leader)

    viewer.get_by_role("tab", name="What if").click()
    adder = viewer.get_by_label("Add to entities")
    adder.fill("__proto__")
    adder.press("Enter")
    press(viewer, f"Remove {leader}")
    viewer.get_by_label("rested").fill("2")
    viewer.get_by_label("rested").press("Enter")
    chance = lab.value("float(model.what_if(viewer.offer, {'rested': 2})['__proto__'])")
    result = viewer.get_by_role("region", name="Chance of winning")
    expect(result.get_by_label(f"__proto__: {chance:.1%}")).to_be_visible()
    lab.assert_quiet()
