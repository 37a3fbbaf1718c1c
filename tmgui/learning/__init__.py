"""Architectures, training and model files. The only package that imports torch."""

import os

# torch reads this as it loads. Idle threads that spin would starve the window and one another.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
