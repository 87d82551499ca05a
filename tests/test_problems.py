import threading
import warnings

from pref_widgets._problems import DataWarning, quiet, warn


def test_quiet_silences_only_its_category_on_its_own_thread():
    with warnings.catch_warnings(record=True, action="always") as caught:
        with quiet(DataWarning):
            warn("silenced")
            warn("other category", RuntimeWarning)
            other = threading.Thread(target=warn, args=["other thread"])
            other.start()
            other.join()
        warn("afterwards")
    assert [str(one.message) for one in caught] == ["other category", "other thread", "afterwards"]
