"""The coverage benchmark in small: `python -m benchmarks.intervals` is the whole of it."""

import pytest

from benchmarks.intervals.measure import LEAST, MOST, Coverage, trial
from benchmarks.intervals.situations import SITUATIONS

# Each of these figures has a standard error near 0.015, and their mean a quarter of that.
RUNS = 24
CASES = [
    ("plain", "Bradley-Terry"),
    ("draws-60", "Thurstone"),
    ("fractions", "Bradley-Terry"),
    ("weights-5m", "Conditional logit"),
    ("twins", "Bradley-Terry"),
    ("groups-3", "Bradley-Terry"),
    ("groups-10", "MaxDiff"),
    ("seen-1", "Bradley-Terry"),
    ("seen-3", "Davidson"),
    ("crossed", "Bradley-Terry"),
    ("tiers", "Plackett-Luce"),
    ("subsets", "Conditional logit"),
]


def test_intervals_and_rank_ranges_cover_the_truth():
    trials = {case: [trial(*case, run) for run in range(RUNS)] for case in CASES}
    for (name, model), some in trials.items():
        found = Coverage.of(some)
        assert found.strengths >= 0.91, (name, model, found)
        assert 0.8 < found.error_ratio < 1.25 or SITUATIONS[name].has_few_groups, (name, found)
    pooled = Coverage.of([one for some in trials.values() for one in some])
    assert LEAST <= pooled.strengths <= MOST
    assert LEAST <= pooled.terms_covered / pooled.terms <= 0.98
    assert pooled.worst_rank >= LEAST


@pytest.mark.parametrize("model", SITUATIONS["league-draws"].models)
def test_a_prior_that_allows_for_draws_does_not_widen_the_errors(model):
    found = Coverage.of([trial("league-draws", model, run) for run in range(20)])
    assert 0.9 < found.error_ratio < 1.13
