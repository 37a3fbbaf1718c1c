"""What can be computed from positions alone."""
