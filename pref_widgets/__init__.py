"""Predictive Power Scores and preference rankings, explored live in Jupyter."""

__version__ = "0.1.0"
