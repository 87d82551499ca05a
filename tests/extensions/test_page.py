import altair as alt
import numpy as np
import pandas as pd
import pytest
import traitlets

from pref_widgets import RankingViewer
from pref_widgets.base import Model
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.widgets.core import to_csv
from pref_widgets.widgets.viewer import PAGES, register_page
from tests.extensions.activity_page import Activity
from tests.preferences import game_task, simulated_games
from tests.widgets.pages import Document, live, live_rows, result_of, saved, tabs
from tests.widgets.support import call

TASK = game_task(simulated_games()[0])


@pytest.fixture
def registered():
    yield register_page(Activity)
    del PAGES[Activity.name]


def test_the_viewer_offers_saves_and_reports_a_page_from_outside(registered, tmp_path):
    model = BradleyTerry().fit_task(TASK)
    viewer = RankingViewer(model)
    assert tabs(viewer)[-1] == "activity"
    viewer.set_state({"view": "activity", "busiest": 5})
    assert live(viewer, "menu")[0]["setting"] == "busiest"
    expected = model.leaderboard().nlargest(5, "comparisons")
    names = expected["entity"].map(str).tolist()
    assert [cells[0] for cells in live(viewer, "table")[0]["cells"]] == names
    assert call(viewer, "csv")["result"] == to_csv(expected)
    assert result_of(viewer.code, model=model).equals(expected)
    assert isinstance(viewer.chart, alt.LayerChart) and viewer.chart.to_dict()["datasets"]
    report = Document(viewer.save(tmp_path / "report.html").read_text(encoding="utf-8"))
    for document in (saved(viewer), report):
        assert f"{names[0]} played most." in document.text
        assert document.tables[-1]["Entity"].tolist() == names
        assert document.charts[-1]["layer"][0]["mark"]["type"] == "bar"
    assert Activity.method in report.text
    assert RankingViewer(model, like=viewer).busiest == 5
    assert RankingViewer(model).busiest == 3


def test_a_page_cannot_take_a_name_of_the_viewers(registered, monkeypatch):
    monkeypatch.setattr(Activity, "settings", {"code": traitlets.Unicode()})
    with pytest.raises(ValueError, match="setting 'code'"):
        RankingViewer(BradleyTerry().fit_task(TASK))


class WinRates(Model):
    pairwise = True

    def fit(self, data):
        codes, size = np.r_[data.first, data.second], len(self.entities_)
        wins = np.bincount(codes, np.r_[data.first_wins, 1 - data.first_wins], size)
        self.rates_ = wins / np.bincount(codes, minlength=size)
        return self

    def predict(self, data):
        return 0.5 + (self.rates_[data.first] - self.rates_[data.second]) / 2

    def leaderboard(self):
        table = pd.DataFrame({"entity": self.entities_, "strength": self.rates_})
        return table.sort_values("strength", ascending=False)


def test_a_model_with_bare_strengths_gets_a_leaderboard(tmp_path):
    model = WinRates().fit_task(TASK)
    viewer = RankingViewer(model, scale="elo", sort="comparisons")
    assert (viewer.error, tabs(viewer)[0]) == ("", "leaderboard")
    np.testing.assert_allclose(live_rows(viewer)["at"], np.sort(model.rates_)[::-1])
    assert live_rows(viewer)["rank"].tolist() == list(range(1, len(model.rates_) + 1))
    assert result_of(viewer.code, model=model).equals(viewer.leaderboard)
    assert "WinRates" in viewer.save(tmp_path / "report.html").read_text(encoding="utf-8")
