"""Delayed calls, in a kernel and in a browser, where Python has no threads."""

import sys
import threading
from collections.abc import Callable
lazy import asyncio

type Timer = threading.Timer | asyncio.TimerHandle


def call_later(delay_seconds: float, callback: Callable[[], None]) -> Timer:
    if sys.platform == "emscripten":
        return asyncio.get_event_loop().call_later(delay_seconds, callback)
    timer = threading.Timer(delay_seconds, callback)
    timer.start()
    return timer
