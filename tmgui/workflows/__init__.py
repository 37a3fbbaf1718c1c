"""The jobs that the window and the command line both call."""
