"""Retraining, the training wizard and the model manager."""
