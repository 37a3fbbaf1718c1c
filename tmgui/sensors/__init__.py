"""What can be computed from accelerometer and gyroscope samples alone."""
