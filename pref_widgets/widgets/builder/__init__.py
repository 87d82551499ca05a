from pref_widgets.widgets.builder.widget import TaskBuilder

__all__ = ["TaskBuilder"]
