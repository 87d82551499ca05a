from pref_widgets.widgets.viewer.widget import RankingViewer

__all__ = ["RankingViewer"]
