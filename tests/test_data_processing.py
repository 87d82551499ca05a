from itertools import combinations

import numpy as np
import pytest

from pref_widgets.data_processing import SubsetPosetVec
from tests.preferences import choices, games, ranking_task, simulated_long


def test_top_and_boot():
    pairs = games([("A", "B", 1), ("C", "A", 0)]).subset_vec
    assert (pairs.top_input_data.tolist(), pairs.boot_input_data.tolist()) == (
        ["A", "A"],
        ["B", "C"],
    )
    single = choices(["CBA", "AB"], "BA").subset_vec
    assert single.top_input_data.tolist() == ["B", "A"]
    assert [list(row) for row in single.boot_input_data] == [["A", "C"], ["B"]]
    rebuilt = SubsetPosetVec(single.top_input_data, single.boot_input_data)
    assert single.aligned_levels(rebuilt).tolist() == single.levels.tolist()


def test_reducers():
    vector = SubsetPosetVec([[1, 2], [3]], np.array([[3], [1]]))
    pairs, decisions = vector.pairwise_reducer()
    assert pairs.to_dict("list") == {"alt1": [1, 2, 3], "alt2": [3, 3, 1], "alt1_top": [1, 1, 1]}
    assert decisions.tolist() == [0, 0, 1]
    rows, decisions = vector.classifier_reducer()
    assert rows.to_dict("list") == {"alternative": [1, 2, 3, 3, 1], "chosen": [1, 1, 0, 1, 0]}
    assert decisions.tolist() == [0, 0, 0, 1, 1]


def test_pairs_against_a_loop():
    truth = ranking_task(simulated_long(40, 7).eval("place = place // 2")).truth
    bounds = zip(truth.offsets, truth.offsets[1:], strict=False)
    every = [pair for start, end in bounds for pair in combinations(range(start, end), 2)]
    assert list(zip(*truth.all_pairs()[:2], strict=True)) == every
    first, second, _, share = truth.decided_pairs()
    levels = truth.levels
    expected = [(i, j, levels[i] < levels[j]) for i, j in every if levels[i] != levels[j]]
    assert sorted(zip(first, second, share, strict=True)) == expected


def test_bad_vectors():
    with pytest.raises(ValueError, match="Decisions 1 hold a missing or repeated"):
        SubsetPosetVec(["A", "B"], ["B", "B"])
    with pytest.raises(ValueError, match="has 2 decisions"):
        SubsetPosetVec(["A", "B"], ["B"])
