"""The prior on strengths: who needs one, given how many games each had and against whom."""

from pref_widgets.random_utility.strength_prior.choosing import strength_prior as strength_prior
from pref_widgets.random_utility.strength_prior.schedule import games_played as games_played
