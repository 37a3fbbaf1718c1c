"""What each sensor architecture is fed."""

from collections.abc import Sequence

import numpy as np

from tmgui.core.recording import SensorRecording
from tmgui.learning.architectures import Architecture
from tmgui.learning.classifier import Augment, Examples
from tmgui.learning.sensor.augmentation import a_little_different, as_other_phones
from tmgui.learning.sensor.examples import LabelledRecording
from tmgui.sensors.features import FEATURE_WINDOW, features_of
from tmgui.sensors.windows import WINDOW, windows_of

DEEPCNN = "deepcnn"


def window_length(architecture: Architecture) -> int:
    """In samples at 50 Hz."""
    return FEATURE_WINDOW if architecture.inputs == "features" else WINDOW


def inputs_of(
    recording: SensorRecording, architecture: Architecture
) -> tuple[np.ndarray, np.ndarray]:
    """When each window starts, and the windows as the architecture takes them."""
    windows = windows_of(recording, window_length(architecture))
    if architecture.inputs == "features":
        return windows.start, features_of(windows.samples)
    return windows.start, windows.samples


def labelled_inputs(examples: Sequence[LabelledRecording], architecture: Architecture) -> Examples:
    """Every window of the recordings, and its mode."""
    parts = [inputs_of(example.recording, architecture)[1] for example in examples]
    modes = np.repeat([example.mode for example in examples], [len(part) for part in parts])
    return np.concatenate(parts), modes


def augment_for(architecture: Architecture) -> Augment | None:
    if architecture.inputs == "features":
        return None
    return as_other_phones if architecture.name == DEEPCNN else a_little_different
