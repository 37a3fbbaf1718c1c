"""Training, running, adapting and evaluating models of phone sensor recordings."""
