import numpy as np
import pytest

from tmgui.core.series import Series


@pytest.mark.parametrize("count", [50, 5000, 400_000])
def test_thinning_keeps_every_peak_and_every_gap(count):
    time = np.arange(count) * 20.0
    time[count // 2 :] += time[-1] + 5000
    values = np.random.default_rng(0).normal(size=count)
    values[[3, -9]] = 99, -99
    series = Series(time, values, longest_step=3000)
    edges = np.linspace(0, time[-1], 200)
    peaks = series.peaks(edges)
    assert len(peaks.first) <= len(edges) + 1
    assert (peaks.high.max(), peaks.low.min()) == (99, -99)
    assert (~series.joined(peaks)).sum() == 1


def test_a_value_is_known_only_between_near_samples():
    series = Series(np.array([0, 10, 20, 100]), np.array([0, np.nan, 4, 7]), longest_step=30)
    assert [series.at(time) for time in (-1, 5, 50, 100, 101)] == [None, 1, None, 7, None]
    assert len(Series(np.empty(0), np.empty(0), 1).peaks(np.array([0, 1])).first) == 0
