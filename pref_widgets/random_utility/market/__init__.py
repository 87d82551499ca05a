"""What a market researcher asks of a fit: shares, elasticities, part-worths and what they cost."""

from pref_widgets.random_utility.market.model import MarketModel as MarketModel
