"""Whatever the user hands over as a table becomes a pandas DataFrame."""

import csv
import os
from collections.abc import Collection, Hashable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._frames import is_dask
from pref_widgets._labels import as_list
from pref_widgets._names import did_you_mean, findable, folded
from pref_widgets._problems import TaskError, listing
from pref_widgets._values import numbers_in_text

_WEIGHT = "__games__"
_HEADER_SEARCH_LINES = 30
_MISSING_NUMBERS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]


def as_frame(source: Any, role: str, label_columns: Sequence[Hashable]) -> pd.DataFrame:
    """Accept a pandas, Polars or Arrow frame, the path of a CSV or ARFF file, or ARFF data.

    Parameters
    ----------
    source : table
        The table.
    role : str
        The argument that an error blames.
    label_columns : sequence of column names
        Columns that hold labels: a file's "01" or "NA" stays as it is.

    Returns
    -------
    pandas.DataFrame
    """
    if isinstance(source, pd.DataFrame):
        gaps = source.columns.nlevels == 1 and source.columns.hasnans
        return source.rename(columns=findable) if gaps else source
    if is_path(source):
        return _read_file(Path(source), role, label_columns)
    records = source[0] if isinstance(source, tuple) and source else source
    if isinstance(records, np.ndarray) and records.dtype.names:
        return _from_arff(records)
    if is_dask(source):
        raise TaskError(
            "Only a pairwise task without features reads a Dask DataFrame. Call .compute() on it, "
            "or on a sample.",
            role,
        )
    import narwhals

    frame = narwhals.from_native(source, eager_only=True, pass_through=True)
    if not isinstance(frame, narwhals.DataFrame):
        raise TaskError(
            "A table must be a pandas, Polars or Arrow frame, the path of a CSV or ARFF file, "
            f"or SciPy's ARFF data, not {type(source).__name__}.",
            role,
        )
    return frame.to_pandas()


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def heading_for(name: Hashable, headings: Collection[Any]) -> Hashable:
    """The one heading that is `name` but for letter case or spaces. An exact match comes first."""
    alike = [heading for heading in headings if folded(heading) == folded(name)]
    return alike[0] if len(alike) == 1 else name


def _read_file(path: Path, role: str, label_columns: Sequence[Hashable]) -> pd.DataFrame:
    try:
        if path.suffix.lower() != ".arff":
            return _read_csv(path, label_columns)
        from scipy.io import arff

        with path.open(encoding="utf-8-sig") as file:
            return _from_arff(arff.loadarff(file)[0])
    except UnicodeDecodeError as error:
        raise TaskError(f"{path.name} is not UTF-8 text. Save it as UTF-8.", role) from error
    except (ValueError, NotImplementedError, StopIteration, csv.Error) as error:
        raise TaskError(f"{path.name} cannot be read as a table: {error}", role) from error


def _from_arff(records: np.ndarray) -> pd.DataFrame:
    frame = pd.DataFrame(records)
    for name in frame.columns[frame.dtypes.map(lambda dtype: dtype.kind in "OS")]:
        text = pd.Series(np.char.decode(records[name].astype(bytes), "utf-8"), dtype=object)
        frame[name] = text.mask(text == "?").astype("category")
    return frame


def _read_csv(path: Path, label_columns: Sequence[Hashable]) -> pd.DataFrame:
    line, separator, header = _find_header(path, set(map(folded, label_columns)))
    wanted = [heading_for(name, header) for name in label_columns]
    labels = [name for name in header if name in wanted]
    frame = pd.read_csv(
        path,
        sep=separator,
        skiprows=line,
        skipinitialspace=True,
        encoding="utf-8-sig",
        dtype=dict.fromkeys(labels, str),
        keep_default_na=False,
        na_values={name: [""] if name in labels else _MISSING_NUMBERS for name in header},
        low_memory=False,
    )
    if not isinstance(frame.index, pd.RangeIndex):
        raise ValueError("its rows have more fields than its header.")
    frame = frame.dropna(how="all")
    # Labels are integers only if all of them are, or the same id would differ between columns.
    spellings = [pd.Series(frame[name].dropna().unique(), dtype=object) for name in labels]
    if all(text.str.fullmatch(r"-?[1-9]\d{0,17}|0").all() for text in spellings):
        frame = frame.astype(dict.fromkeys(labels, "Int64"))
    if separator != ",":
        for name in _with_decimal_commas(frame.drop(columns=labels)):
            frame[name] = frame[name].str.replace(",", ".").astype(float)
    return frame


def _with_decimal_commas(frame: pd.DataFrame) -> list[Hashable]:
    """The columns of numbers such as 0,5, unless a "1,500" or "1.500" could be read two ways."""
    if (frame.select_dtypes(float) % 1 > 0).any(axis=None):
        return []
    names, certain = [], False
    for name, column in frame.select_dtypes(exclude=["number", bool]).items():
        text = column.dropna().drop_duplicates().astype(str)
        has_points = text.str.contains(".", regex=False).any()
        if not has_points and not np.isnan(numbers_in_text(text, ",", units=False)).any():
            names.append(name)
            certain |= bool(np.isnan(numbers_in_text(text, ".", units=False)).any())
    return names if certain else []


def _find_header(path: Path, wanted: set[str]) -> tuple[int, str, list[str]]:
    """The line and the separator that show most of the wanted column names."""
    with path.open(encoding="utf-8-sig") as file:
        lines = list(islice(file, _HEADER_SEARCH_LINES))
    readings = [
        (number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        for number, line in enumerate(lines)
        for separator in ",;\t|"
    ]
    if not readings:
        raise ValueError("it is empty.")
    return max(readings, key=lambda reading: len(wanted & set(map(folded, reading[2]))))


def counted_if_dask(
    source: Any,
    keys: Sequence[Hashable],
    features: Any,
    paired_features: Any,
    shared: dict[str, Any],
) -> Any:
    """The table to read, whose column of counts becomes `shared["weights"]`.

    `keys` begin with the two sides. A Dask DataFrame is reduced to counts on the cluster.
    """
    if not is_dask(source):
        return source
    weights = shared.get("weights")
    keys = [name for name in dict.fromkeys([*keys, shared.get("groups")]) if name is not None]
    used = [*keys, *as_list(weights)]
    for name in used:
        if name not in source.columns:
            hint = did_you_mean(name, source.columns)
            raise TaskError(f"There is no column {name!r} in the table.{hint}", "table", name)
    names = as_list(features)
    names = [name for name in source.columns if name not in used] if names == ["all"] else names
    if names or paired_features or shared.get("secondary_table") is not None:
        raise TaskError(
            "A Dask DataFrame is reduced to counts, which cannot hold features"
            f"{f' such as {listing(names)}' if names else ''}. Pass features_to_use=None, or a "
            "sample as a pandas DataFrame.",
            "features",
        )
    games = source[keys].assign(**{_WEIGHT: 1 if weights is None else source[weights]})
    totals = games.groupby(keys, dropna=False, observed=True)[_WEIGHT]
    totals = totals.agg(["sum", "min", "count", "size"]).compute()
    # A sum would hide a negative or missing weight, so those are passed on to be refused.
    counts = totals["sum"].where(totals["min"] >= 0, totals["min"])
    counts = counts.where(totals["count"] == totals["size"])
    shared["weights"] = _WEIGHT if weights is None else weights
    table = counts.rename(shared["weights"]).reset_index()
    # An order that neither depends on the partitions nor puts an entity's games in one fold.
    order = np.argsort(pd.util.hash_pandas_object(table[keys], index=False).to_numpy())
    return table.iloc[order].set_index(keys[:2], drop=False)
