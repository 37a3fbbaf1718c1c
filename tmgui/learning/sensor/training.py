"""Training a sensor model from labelled recordings."""

from collections.abc import Sequence

import numpy as np

from tmgui.core.errors import TmguiError
from tmgui.core.modes import in_table_order
from tmgui.core.progress import Progress, quiet
from tmgui.learning.architectures import Architecture, architecture
from tmgui.learning.classifier import fit_classifier
from tmgui.learning.sensor.examples import LabelledRecording
from tmgui.learning.sensor.inputs import DEEPCNN, augment_for, inputs_of
from tmgui.learning.sensor.model import SensorModel
from tmgui.learning.sensor.sampling import NOTHING_TO_LEARN, balanced_weights, draw_windows
from tmgui.learning.settings import Settings

_WINDOWS_IN_AN_EPOCH = 40_000


def train_sensor_model(
    examples: Sequence[LabelledRecording],
    settings: Settings | None = None,
    progress: Progress = quiet,
    chosen: Architecture | None = None,
) -> SensorModel:
    """The recipe of the bundled DeepCNN. The paper's architectures get the windows as they are."""
    chosen = chosen or architecture("sensor", DEEPCNN)
    settings = settings or chosen.settings or Settings()
    if len({example.mode for example in examples}) < 2:
        raise TmguiError("training needs sensor recordings of at least two modes")
    if chosen.name == DEEPCNN:
        inputs, modes = draw_windows(examples, _WINDOWS_IN_AN_EPOCH, settings.seed)
        weights = None
    else:
        parts = [inputs_of(example.recording, chosen)[1] for example in examples]
        inputs = np.concatenate(parts)
        if not len(inputs):
            raise TmguiError(NOTHING_TO_LEARN)
        modes = np.repeat([example.mode for example in examples], [len(part) for part in parts])
        weights = balanced_weights(modes, modes)
    classifier = fit_classifier(
        chosen,
        (inputs, modes),
        in_table_order(set(modes.tolist())),
        settings,
        weights=weights,
        augment=augment_for(chosen),
        progress=progress,
    )
    return SensorModel(classifier)
