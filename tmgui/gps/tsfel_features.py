"""The paper's 41 TSFEL features, computed together so that they share their transforms.

The definitions are TSFEL 0.2's, and the tests hold them to it. Where TSFEL has no answer
(the kurtosis of a constant, say) the value is 0.
"""

from functools import cache

import numba
import numpy as np

RATE = 50.0  # the paper tells TSFEL that fixes come at 50 Hz

_TEMPORAL = (
    *("abs_energy", "auc", "autocorr", "average_power", "entropy", "kurtosis", "skewness"),
    *("mean_abs_deviation", "mean_abs_diff", "mean_diff", "median_abs_deviation"),
    *("median_abs_diff", "median_diff", "negative_turning", "positive_turning"),
    *("pk_pk_distance", "rms", "slope", "sum_abs_diff"),
)
_SPECTRAL = (
    *("fundamental_frequency", "human_range_energy", "max_frequency", "median_frequency"),
    *("power_bandwidth", "spectral_centroid", "spectral_decrease", "spectral_distance"),
    *("spectral_entropy", "spectral_kurtosis", "spectral_positive_turning", "spectral_roll_off"),
    *("spectral_roll_on", "spectral_skewness", "spectral_slope", "spectral_spread"),
    "spectral_variation",
)
_WAVELET = ("wavelet_entropy", "wavelet_abs_mean", "wavelet_energy", "wavelet_std", "wavelet_var")
NAMES = (*_TEMPORAL, *_SPECTRAL, *_WAVELET)

_SCALES = 9
_REACH = 8 * _SCALES + 1  # of the widest wavelet, to either side

_compiled = numba.njit(
    cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy"
)


def tsfel_features(signals: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """A row of NAMES for each signal, given the signals and a sorted copy. Needs three values."""
    changes = np.sort(signals[:, 1:] - signals[:, :-1])
    return _all_features(signals, ordered, changes, np.fft.rfft(signals), _wavelets())


@cache
def _wavelets() -> np.ndarray:
    """PyWavelets' Mexican hat at each scale, as the filter that its transform amounts to."""
    import pywt

    impulse = np.zeros(2 * _REACH + 1)
    impulse[_REACH] = 1
    return np.ascontiguousarray(pywt.cwt(impulse, np.arange(1, _SCALES + 1), "mexh")[0][:, ::-1])


@_compiled
def _all_features(
    signals: np.ndarray,
    ordered: np.ndarray,
    changes: np.ndarray,
    spectra: np.ndarray,
    wavelets: np.ndarray,
) -> np.ndarray:
    result = np.zeros((len(signals), len(NAMES)))
    for row in range(len(signals)):
        values = (
            _temporal(signals[row], ordered[row], changes[row])
            + _spectral(spectra[row], signals.shape[1], ordered[row, 0] == ordered[row, -1])
            + _wavelet(signals[row], wavelets)
        )
        for column, value in enumerate(values):
            result[row, column] = value if np.isfinite(value) else 0.0
    return result


@_compiled
def _median_distance(ordered: np.ndarray, centre: float) -> float:
    """The median of |ordered - centre|, by walking outward from the centre."""
    count = len(ordered)
    high = 0
    while high < count and ordered[high] < centre:
        high += 1
    low = high - 1
    previous = current = 0.0
    for _ in range(count // 2 + 1):
        previous = current
        if high == count or (low >= 0 and centre - ordered[low] < ordered[high] - centre):
            current, low = centre - ordered[low], low - 1
        else:
            current, high = ordered[high] - centre, high + 1
    return current if count % 2 else (previous + current) / 2


@_compiled
def _median(ordered: np.ndarray) -> float:
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


@_compiled
def _peaks(values: np.ndarray, sign: float) -> float:
    count = 0.0
    for i in range(1, len(values) - 1):
        count += (sign * (values[i] - values[i - 1]) > 0) & (sign * (values[i + 1] - values[i]) < 0)
    return count


@_compiled
def _decorrelation_lag(signal: np.ndarray, mean: float, variance: float) -> float:
    for lag in range(1, len(signal) // 3 + 1):
        total, later = 0.0, signal[lag:]
        for i in range(len(later)):
            total += (signal[i] - mean) * (later[i] - mean)
        if total / len(later) < variance / np.e:
            return float(lag)
    return 0.0


@_compiled
def _temporal(signal: np.ndarray, ordered: np.ndarray, changes: np.ndarray) -> tuple[float, ...]:
    count = len(signal)
    mean = signal.sum() / count
    energy = deviation = second = third = fourth = trend = 0.0
    for i in range(count):
        off = signal[i] - mean
        energy += signal[i] * signal[i]
        deviation += abs(off)
        second += off * off / count
        third += off * off * off / count
        fourth += off * off * off * off / count
        trend += off * (i - (count - 1) / 2)
    area = change = entropy = 0.0
    repeats = 1
    for i in range(1, count):
        area += abs(signal[i] + signal[i - 1]) / (2 * RATE)
        change += abs(changes[i - 1])
        if ordered[i] == ordered[i - 1]:
            repeats += 1
        if repeats > 1 and (ordered[i] != ordered[i - 1] or i == count - 1):
            entropy += repeats * np.log(repeats)
            repeats = 1
    constant = ordered[0] == ordered[-1]
    return (
        energy,
        area,
        1.0 if constant else _decorrelation_lag(signal, mean, second),
        energy * RATE / (count - 1),
        1 - entropy / (count * np.log(count)),
        0.0 if constant else fourth / second**2 - 3,
        0.0 if constant else third / second**1.5,
        deviation / count,
        change / (count - 1),
        (signal[-1] - signal[0]) / (count - 1),
        _median_distance(ordered, _median(ordered)),
        _median_distance(changes, 0.0),
        _median(changes),
        _peaks(signal, -1.0),
        _peaks(signal, 1.0),
        ordered[-1] - ordered[0],
        np.sqrt(energy / count),
        trend * 12 / (count * (count * count - 1.0)),
        change,
    )


@_compiled
def _reaching(weights: np.ndarray, share: float) -> int:
    """The first place at which the running total reaches a share of the whole."""
    wanted, total = share * weights.sum(), 0.0
    for i in range(len(weights)):
        total += weights[i]
        if total >= wanted:
            return i
    return len(weights) - 1


@_compiled
def _bandwidth(spectrum: np.ndarray, count: int) -> int:
    """Welch's estimate of one whole segment. Its Hann window is three taps on the spectrum."""
    bins = len(spectrum)
    power = np.empty(bins)
    for i in range(bins):
        below = spectrum[i - 1] if i > 1 else spectrum[1].conjugate() if i == 0 else 0j
        above = spectrum[i + 1] if i + 1 < bins else spectrum[count - i - 1].conjugate()
        if i + 1 == count:
            above = 0j
        windowed = (spectrum[i] if i else 0j) / 2 - (below + above) / 4
        power[i] = (windowed.real**2 + windowed.imag**2) * (1 if i == 0 or 2 * i == count else 2)
    return abs(bins - 1 - _reaching(power[::-1].copy(), 0.95) - _reaching(power, 0.95))


@_compiled
def _spectral(spectrum: np.ndarray, count: int, constant: bool) -> tuple[float, ...]:
    bins, hertz = len(spectrum), RATE / count
    size = np.empty(bins)
    total = centroid = power = tallest = 0.0  # the last two leave out the mean
    for i in range(bins):
        size[i] = 0.0 if constant and i else np.sqrt(spectrum[i].real ** 2 + spectrum[i].imag ** 2)
        total += size[i]
        centroid += i * hertz * size[i]
        if i:
            power += size[i] ** 2
            tallest = max(tallest, size[i])
    centroid /= total
    second = third = fourth = distance = running = 0.0
    decrease = entropy = neighbours = human = fundamental = 0.0
    slowest, fastest = np.ceil(0.6 / hertz - 0.5), np.ceil(2.5 / hertz - 0.5)
    for i in range(bins):
        off, share = i * hertz - centroid, size[i] / total
        second += off * off * share
        third += off * off * off * share
        fourth += off * off * off * off * share
        running += size[i]
        distance += total * i / (bins - 1) - running
        human += size[i] ** 2 if slowest <= i < fastest else 0.0
        if i:
            decrease += (size[i] - size[0]) / i
            neighbours += size[i] * size[i - 1]
            entropy -= size[i] ** 2 / power * np.log(size[i] ** 2 / power) if size[i] else 0.0
            rises = i == 1 or size[i] > size[i - 1]
            if not fundamental and rises and i + 1 < bins and size[i] > size[i + 1]:
                fundamental = i * hertz if size[i] >= 0.3 * tallest else 0.0
    energy = power + size[0] ** 2
    return (
        fundamental,
        human / energy,
        _reaching(size, 0.95) * hertz,
        _reaching(size, 0.5) * hertz,
        0.0 if constant else _bandwidth(spectrum, count) * hertz,
        centroid,
        decrease / (total - size[0]),
        distance,
        entropy / np.log(bins),
        fourth / second**2,
        _peaks(size, 1.0),
        _reaching(size, 0.95) * hertz,
        _reaching(size, 0.05) * hertz,
        third / second**1.5,
        (centroid - (bins - 1) * hertz / 2) * 12 / (bins * (bins * bins - 1.0) * hertz**2),
        np.sqrt(second),
        1 - neighbours / np.sqrt(power * (energy - size[-1] ** 2)) if power else 1.0,
    )


@_compiled
def _wavelet(signal: np.ndarray, wavelets: np.ndarray) -> tuple[float, ...]:
    count = len(signal)
    padded = np.zeros(count + 2 * _REACH)
    for i in range(count):
        padded[_REACH + i] = signal[i]
    filtered = np.empty(count)
    abs_mean = energy = spread = variance = all_sizes = entropy = 0.0
    for scale in range(_SCALES):
        filtered[:] = 0
        for tap in range(_REACH - 8 * scale - 9, _REACH + 8 * scale + 10):
            weight, shifted = wavelets[scale, tap], padded[tap:]
            for i in range(count):
                filtered[i] += weight * shifted[i]
        mean = size = square = 0.0
        for i in range(count):
            mean += filtered[i]
            size += abs(filtered[i])
            square += filtered[i] * filtered[i]
        mean, square = mean / count, square / count
        abs_mean += abs(mean) / _SCALES
        energy += np.sqrt(square) / _SCALES
        variance += max(0.0, square - mean * mean) / _SCALES
        spread += np.sqrt(max(0.0, square - mean * mean)) / _SCALES
        all_sizes += size
        entropy += size * np.log(size)
    return np.log(all_sizes) - entropy / all_sizes, abs_mean, energy, spread, variance
