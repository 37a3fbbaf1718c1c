"""The five pages of the training wizard."""
