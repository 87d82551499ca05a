import os
import subprocess
import sys

import pandas as pd
import pytest
from IPython.core.error import UsageError

from pref_widgets import pps
from tests.widgets.support import mixed_table, run_code


@pytest.fixture
def shell(ipython):
    ipython.run_line_magic("load_ext", "pref_widgets")
    table = mixed_table().rename(columns={"y": "sale price", "noise": 0, "id": "a,b"})
    ipython.user_ns.update(df=table, number=3)
    return ipython


def magic(shell, line):
    shell.run_cell(f"explorer = %pps {line}").raise_error()
    return shell.user_ns["explorer"]


def test_a_table_gives_its_matrix(shell):
    pd.testing.assert_frame_equal(magic(shell, "df").scores, pps.matrix(shell.user_ns["df"]))


@pytest.mark.parametrize(
    ("flags", "traits"),
    [
        ('--target "sale price"', {"target": "sale price"}),
        ("-t 0  # the noise", {"target": 0}),
        ("--target='sale price' --sample=all", {"target": "sale price", "sample": None}),
        ("--columns x 'sale price'", {"columns": ["x", "sale price"]}),
        ("--columns x,side a,b", {"columns": ["x", "side", "a,b"]}),
        (
            "--sample 100 --folds 3 --seed 1",
            {"sample": 100, "cross_validation": 3, "random_seed": 1},
        ),
        ("--numeric day --categorical 0", {"types": {"day": "numeric", 0: "categorical"}}),
        ("--learner Binned --metric roc_auc", {"learner": "binned", "metric": "roc_auc"}),
        ("--missing category --split time", {"missing": "category", "split": "time"}),
        ("--groups day --metric f1", {"groups": "day", "metric": None, "learner": "tree"}),
        ("--learner TREE", {"learner": "tree", "metric": None, "missing": None}),
        ("--compare df[:200]", {"measure": "difference", "compare_name": "df[:200]"}),
    ],
)
def test_flags_set_traits(shell, flags, traits):
    explorer = magic(shell, f"df {flags}")
    assert {name: getattr(explorer, name) for name in traits} == traits
    assert explorer.error == ""


@pytest.mark.parametrize(
    "expression",
    [
        "df[df.x > -1]",
        "df[df.x -number < -3]",
        "df[(lambda t: df.x -t > 0)(1)]",
        "df.query(\"side != ' --target {x} $number'\")",
        "df[[name for name in df if name != number]]",
    ],
)
def test_expressions_keep_their_dashes_quotes_and_braces(shell, expression):
    explorer = magic(shell, f"{expression} --target x")
    expected = pps.predictors(eval(expression, shell.user_ns), "x")
    pd.testing.assert_frame_equal(explorer.scores, expected)
    pd.testing.assert_frame_equal(run_code(explorer.code, **shell.user_ns)["scores"], expected)


def test_a_functions_own_variables_are_seen(shell):
    shell.run_cell("def look(part):\n    found = %pps part\n    return found").raise_error()
    assert len(shell.user_ns["look"](shell.user_ns["df"][["x", "side"]]).scores) == 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "name a table first"),
        ("--target x", "name a table first"),
        ("dff", "name 'dff' is not defined. Did you mean 'df'?"),
        ("number", "`number` is of type int, not a DataFrame"),
        ("df x", "not a Python expression"),
        ("df[['sid']]", "KeyError"),
        ("df --target 'Sale Price'", "no column 'Sale Price'. Did you mean 'sale price'?"),
        ("df --target sale price", "unexpected 'price'. Put a name with spaces in quotes"),
        ("df --target", "expected one argument"),
        ("df --target 'x", "a quote is never closed"),
        ("df --taget x", "no option --taget. Did you mean '--target'?"),
        ("df --columns x sied", "Did you mean 'side'?"),
        ("df --sample many", "expected a whole number, not 'many'"),
        ("df --learner bined", "Did you mean 'binned'?"),
        ("df --metric f1 --learner binned", "--metric f1 is the tree's"),
        ("df --folds 1", "cross_validation"),
        ("df --split time --groups day", "cannot be combined"),
    ],
)
def test_mistakes_give_a_one_line_usage_error(shell, line, message):
    with pytest.raises(UsageError) as raised:
        shell.run_line_magic("pps", line)
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


def test_the_help_lists_the_options(shell):
    text = shell.object_inspect_text("%pps")
    assert all(word in text for word in ("--target", "--folds", "--learner", "explorer = %pps df"))


def test_terminal_ipython_prints_a_table(tmp_path):
    script = "%load_ext pref_widgets\nimport pandas\n"
    script += "df = pandas.DataFrame({'a': [0, 1] * 20, 'b': ['no', 'yes'] * 20})\n%pps df\n"
    printed = subprocess.check_output(
        [sys.executable, "-m", "IPython", "--simple-prompt", "--no-banner", "--no-confirm-exit"],
        input=script,
        text=True,
        env={**os.environ, "IPYTHONDIR": str(tmp_path)},
    )
    assert "Predictive power, 40 rows × 2 columns" in printed
    assert ["a", "·", "1.00"] in [line.split() for line in printed.splitlines()]
