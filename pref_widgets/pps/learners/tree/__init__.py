"""ppscore's recipe: a fully grown tree, scored by mean absolute error or weighted F1."""

from pref_widgets.pps.learners.tree.block import score_block
from pref_widgets.pps.learners.tree.pair import TreePair
from pref_widgets.pps.learners.tree.planning import plan

__all__ = ["TreePair", "plan", "score_block"]
