"""How often intervals and rank ranges hold the truth, on data whose truth is known."""
