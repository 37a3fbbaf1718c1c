"""Jobs for a worker to do in the tests."""

import os
import time

from tmgui.core.progress import Step


def count_for_ever(progress):
    while True:
        progress(Step("Counting", 1, 4))
        time.sleep(0.01)


def hang(progress):
    progress(Step("Hanging"))
    time.sleep(600)


def crash():
    os._exit(3)


def fail_at(*position):
    raise ValueError(f"bad fix at {position}")
