"""Questions for the user. None blocks: each calls back with its answer."""
