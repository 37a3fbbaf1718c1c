import numpy as np
import pytest

from tests.simulation import WEEK, simulate
from tmgui.gps.geometry import unrolled
from tmgui.gps.profile import _Rows, profiles


@pytest.fixture(scope="module")
def day():
    track, labels = simulate(WEEK[0])
    spans = np.array([(label.start, label.end) for label in labels]) / 1000
    return track.time / 1000, unrolled(track), spans


def test_a_leg_is_described_alike_whichever_legs_are_described_with_it(day):
    seconds, path, spans = day
    alone = np.vstack([profiles(seconds, path, span[None]) for span in spans])
    np.testing.assert_allclose(profiles(*day), alone, atol=1e-4)
    assert len(np.unique(alone, axis=0)) == len(spans)


def test_neither_place_nor_heading_changes_a_profile(day):
    seconds, path, spans = day
    np.testing.assert_allclose(
        profiles(seconds, path * 1j + 5000, spans), profiles(*day), atol=1e-3
    )


@pytest.mark.parametrize("fixes", [1, 2, 50])
def test_any_span_of_any_track_has_a_finite_profile(fixes):
    random = np.random.default_rng(fixes)
    seconds = np.cumsum(random.exponential(400, fixes))
    path = random.normal(0, 1e4, 2 * fixes).view(complex)
    starts = random.uniform(-2000, seconds[-1] + 2000, 40)
    spans = np.column_stack([starts, starts + random.choice([0, 0.001, 5, 5000], 40)])
    assert np.isfinite(profiles(seconds, path, spans)).all()


def test_percentiles_of_many_legs_are_numpys():
    random = np.random.default_rng(0)
    leg, values = np.sort(random.integers(0, 20, 300)), random.normal(0, 50, 300)
    wanted = [np.percentile(values[leg == each], [0, 25, 98]) for each in range(20)]
    np.testing.assert_allclose(_Rows(leg, 20).percentiles(values, [0, 25, 98]).T, wanted, atol=2e-4)
