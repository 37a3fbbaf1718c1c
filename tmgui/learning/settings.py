"""The knobs of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    epochs: int = 30
    batch_size: int = 128
    learning_rate: float = 1e-3
    weight_decay: float = 0.01
    seed: int = 0
    device: str = "auto"  # or "cpu", "cuda", "mps"
    image_size: int = 64  # of DeepInsight images
