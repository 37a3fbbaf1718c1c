"""Any architecture behind one face: fit, predict, save and load."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from tmgui.core.progress import Progress, Step, quiet
from tmgui.learning import loop
from tmgui.learning.architectures import Architecture, Kind, architecture
from tmgui.learning.devices import pick_device
from tmgui.learning.settings import Settings

# Inputs, and the mode of each by name. For a network, a probability for each class will also do.
Examples = tuple[np.ndarray, np.ndarray]
Augment = Callable[[Tensor], Tensor]

_ESTIMATOR_FLOOR = 1e-3  # trees say "impossible" too readily for their logarithm to be used
_REMEMBERED = 10_000  # examples


@dataclass(eq=False)
class Classifier:
    architecture: Architecture
    classes: list[str]
    shape: tuple[int, ...]  # of one example
    image_size: int
    model: Any  # a torch module or a scikit-learn estimator

    def log_probabilities(self, inputs: np.ndarray) -> np.ndarray:
        if len(inputs) == 0:
            return np.empty((0, len(self.classes)), np.float32)
        if isinstance(self.model, nn.Module):
            logits = loop.infer(self.model, torch.as_tensor(inputs, dtype=torch.float32))
            return logits.log_softmax(1).cpu().numpy()
        smoothed = self.model.predict_proba(inputs) + _ESTIMATOR_FLOOR
        return np.log(smoothed / smoothed.sum(1, keepdims=True)).astype(np.float32)

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return np.array(self.classes)[self.log_probabilities(inputs).argmax(1)]

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the weights, and return what `load` needs to know, for the card."""
        if isinstance(self.model, nn.Module):
            save_network(self.model, folder / "classifier.safetensors")
        else:
            import skops.io  # slow to import, and networks do without it

            skops.io.dump(self.model, folder / "classifier.skops")
        return {
            "architecture": self.architecture.name,
            "classes": self.classes,
            "shape": list(self.shape),
            "image_size": self.image_size,
        }

    @classmethod
    def load(cls, folder: Path, kind: Kind, saved: dict[str, Any]) -> "Classifier":
        chosen = architecture(kind, saved["architecture"])
        classes, shape, size = saved["classes"], tuple(saved["shape"]), saved["image_size"]
        if chosen.settings is None:
            import skops.io

            model = skops.io.load(folder / "classifier.skops", trusted=_TRUSTED_TYPES)
        else:
            model = chosen.build(shape, len(classes), Settings(image_size=size))
            load_network(model, folder / "classifier.safetensors")
        return cls(chosen, classes, shape, size, model)


_TRUSTED_TYPES = [
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.tree._tree.Tree",
]


def save_network(network: nn.Module, path: Path) -> None:
    state = {
        name: tensor.cpu().contiguous().clone() for name, tensor in network.state_dict().items()
    }
    path.write_bytes(safetensors.torch.save(state))


def load_network(network: nn.Module, path: Path) -> None:
    network.load_state_dict(safetensors.torch.load(path.read_bytes()))
    network.to(pick_device()).eval()


def fit_classifier(
    chosen: Architecture,
    training: Examples,
    classes: Sequence[str],
    settings: Settings,
    *,
    validation: Examples | None = None,
    weights: np.ndarray | None = None,
    augment: Augment | None = None,
    start_from: Classifier | None = None,
    progress: Progress = quiet,
) -> Classifier:
    """Fit one architecture. Examples count in proportion to `weights`.

    Only networks use `validation` (to choose the epoch), `augment` and `start_from`.
    """
    torch.manual_seed(settings.seed)
    stage = f"Training {chosen.title}"
    shape = training[0].shape[1:]
    if chosen.settings is None:
        progress(Step(stage))
        present = [name for name in classes if name in training[1]]
        estimator = chosen.build(shape, len(present), settings)
        last_step = f"{estimator.steps[-1][0]}__" if hasattr(estimator, "steps") else ""
        weighted = {f"{last_step}sample_weight": weights}
        estimator.fit(training[0], _numbers(training[1], present), **weighted)
        return Classifier(chosen, present, shape, settings.image_size, estimator)

    def tensors(examples: Examples) -> loop.Batch:
        inputs = torch.as_tensor(examples[0], dtype=torch.float32)
        modes = examples[1]
        return inputs, torch.as_tensor(modes if modes.ndim == 2 else _numbers(modes, classes))

    network = chosen.build(shape, len(classes), settings)
    inputs, targets = tensors(training)
    if start_from is not None:
        _inherit(network, classes, start_from)
    else:
        for layer in network.modules():
            if hasattr(layer, "fit_inputs"):
                layer.fit_inputs(inputs, settings.seed)
    device = pick_device(settings.device)
    network.to(device)
    size = min(settings.batch_size, len(inputs))
    batches = _batches(inputs.to(device), targets.to(device), size, weights, augment)
    held_back = tensors(validation) if validation is not None and len(validation[0]) else None
    steps = math.ceil(len(inputs) / size)
    loop.train(network, batches, steps, settings, progress, stage, held_back)
    if hasattr(network, "remember"):
        network.remember(next(batches)[0] for _ in range(math.ceil(_REMEMBERED / size)))
    return Classifier(chosen, list(classes), shape, settings.image_size, network)


def _numbers(modes: np.ndarray, classes: Sequence[str]) -> np.ndarray:
    names, rows = np.unique(modes, return_inverse=True)
    return np.array([classes.index(name) for name in names])[rows]


def _inherit(network: nn.Module, classes: Sequence[str], parent: Classifier) -> None:
    """Copy the parent's weights. In the output layer, each class that both have keeps its row."""
    state = parent.model.state_dict()
    output = [name for name, layer in network.named_modules() if isinstance(layer, nn.Linear)][-1]
    for name in (f"{output}.weight", f"{output}.bias"):
        rows = network.state_dict()[name].clone()
        for row, mode in enumerate(classes):
            if mode in parent.classes:
                rows[row] = state[name][parent.classes.index(mode)]
        state[name] = rows
    network.load_state_dict(state)


def _batches(
    inputs: Tensor, targets: Tensor, size: int, weights: np.ndarray | None, augment: Augment | None
) -> Iterator[loop.Batch]:
    count = len(inputs)
    while True:
        if weights is None:
            order = torch.randperm(count)
        else:
            order = torch.multinomial(torch.as_tensor(weights, dtype=torch.float64), count, True)
        for rows in order[: count - count % size].to(inputs.device).split(size):
            yield augment(inputs[rows]) if augment else inputs[rows], targets[rows]
