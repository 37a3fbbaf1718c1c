"""Architectures, training and model files. The only package that imports torch."""
