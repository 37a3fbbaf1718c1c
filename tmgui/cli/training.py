"""`tmgui train`."""


def train() -> None: ...
