import numpy as np
import pytest
import tsfel

from tmgui.core.errors import TmguiError
from tmgui.core.track import Track
from tmgui.gps import features, tsfel_features
from tmgui.gps.kinematics import SIGNALS, point_signals

METRE = 1 / 111_194.93  # in degrees of latitude


def wandering(count, seed):
    random = np.random.default_rng(seed)
    steps = random.normal(3, 4, (2, count)).round() * METRE  # rounding makes values repeat
    time = np.cumsum(random.integers(1, 6, count)) * 1000
    return Track.of(time, 40 + steps[0].cumsum(), 116 + steps[1].cumsum())


def by_tsfel(name, signal):
    function = getattr(tsfel, name)
    value = function(signal, 50) if "fs" in function.__code__.co_varnames[:2] else function(signal)
    return np.mean(value["values"]) if isinstance(value, dict) else value or 0


def test_there_are_399_distinct_features():
    assert len(set(features.NAMES)) == 399
    assert features.leg_features([wandering(4, 0)]).shape == (1, 399)


@pytest.mark.parametrize("count", [4, 5, 9, 30, 61, 200, 1201])
def test_built_in_features_are_tsfels(count):
    leg = wandering(count, count)
    ours = dict(zip(features.NAMES, features.leg_features([leg])[0], strict=True))
    for signal_name, signal in zip(SIGNALS, point_signals(leg)[0], strict=True):
        for name in tsfel_features.NAMES:
            # TSFEL's spectral entropy counts one bin or not by the rounding error in it.
            tolerance = np.log(count // 2 + 1) / np.log(max(2, count // 2)) - 1
            expected = pytest.approx(
                by_tsfel(name, signal),
                rel=tolerance + 1e-4 if name == "spectral_entropy" else 1e-4,
                abs=1e-6,
            )
            assert ours[f"{signal_name}: {name}"] == expected, (signal_name, name)


def test_statistics_and_shape_of_a_square():
    lat, lon = np.array([[0, 100, 100, 0, 0], [0, 0, 100, 100, 50]]) * METRE
    leg = Track.of(np.array([0, 10, 30, 80, 180]) * 1000, lat, lon)
    found = dict(zip(features.NAMES, features.leg_features([leg])[0], strict=True))
    expected = {
        "length": 350,
        "duration": 180,
        "straight distance": 50,
        "length over straight distance": 7,
        "area": 10_000,
        "share of steps stopped": 0.25,
        "speed: top 2": 5,
        "speed: percentile 75": np.percentile([10, 5, 2, 0.5], 75),
        "time step: median": 35,
        "acceleration: min": -0.5,
        "bearing rate: max": 9,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-3)


def test_a_leg_that_never_moves_has_finite_features():
    leg = Track.of(np.arange(20) * 1000, np.full(20, 50.0), np.full(20, 8.0))
    assert np.isfinite(features.leg_features([leg])).all()


def test_further_features_come_from_tsfel():
    leg = wandering(50, 1)
    further = features.further_features()
    row = features.leg_features([leg], further)[0]
    found = dict(zip(features.feature_names(further), row, strict=True))
    speed = point_signals(leg)[0][1]
    assert found["speed: interq_range"] == pytest.approx(tsfel.interq_range(speed))
    assert np.isfinite(features.leg_features([wandering(4, 1)], further)).all()
    with pytest.raises(TmguiError, match="no feature 'nonsense'"):
        features.leg_features([leg], ["nonsense"])
