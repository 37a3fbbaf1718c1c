"""The plots and the ribbon of legs, on one axis of time."""
