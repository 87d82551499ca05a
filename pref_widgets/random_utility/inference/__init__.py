"""The uncertainty of an estimate: covariances, the bootstrap, intervals and rank ranges."""

from pref_widgets.random_utility.inference.bootstrap import Resamples as Resamples
from pref_widgets.random_utility.inference.covariance import Uncertainty as Uncertainty
from pref_widgets.random_utility.inference.intervals import critical_value as critical_value
from pref_widgets.random_utility.inference.intervals import estimates_table as estimates_table
from pref_widgets.random_utility.inference.ranks import best_first as best_first
from pref_widgets.random_utility.inference.ranks import rank_ranges as rank_ranges
from pref_widgets.random_utility.inference.tiers import tiers as tiers
from pref_widgets.random_utility.inference.uncertainty import Inference as Inference
