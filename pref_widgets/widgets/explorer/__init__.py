from pref_widgets.widgets.explorer.widget import PPSExplorer

__all__ = ["PPSExplorer"]
