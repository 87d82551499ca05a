"""A wide `pps.matrix` on one core, on two, and on a local Dask cluster of two workers.

python -m benchmarks.parallel
"""

import dask
import joblib
from distributed import Client

from benchmarks.pps_tables import synthetic
from benchmarks.timing import best_seconds, print_table
from pref_widgets import pps

TRIMMING = "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_"


def main() -> None:
    df = synthetic(5_000, 200, (5,) * 20)

    def seconds(n_jobs: int | None = None) -> float:
        return best_seconds(lambda: pps.matrix(df, n_jobs=n_jobs, progress=False))

    times = {"One core": seconds(), "`n_jobs=2`": seconds(2)}
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    # Dask leaves the variable set in this process, so the run without it comes first.
    for title, config in (("Dask, not trimming", {TRIMMING: None}), ("Dask, by default", {})):
        with (
            dask.config.set(config),
            Client(n_workers=2, threads_per_worker=1, **loopback),
            joblib.parallel_config("dask"),
        ):
            times[title] = seconds()
    rows = [
        [title, f"{time:.2f}", f"{times['One core'] / time:.1f}x"] for title, time in times.items()
    ]
    print_table(["5,000 x 220 matrix", "Seconds", "Against one core"], rows)


if __name__ == "__main__":
    main()
