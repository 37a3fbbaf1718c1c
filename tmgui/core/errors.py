"""Errors whose message is written for the user."""


class TmguiError(Exception):
    """Something the user can put right. The message is one line that names the cause."""


class Cancelled(Exception):
    """The user stopped a job."""
