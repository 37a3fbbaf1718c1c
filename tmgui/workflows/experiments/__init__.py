"""Training runs as a researcher plans them: data, architectures, validation, a report."""
