"""Serve a directory on loopback as a plain static host would: no compression, and no special headers."""

import contextlib
import os
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class StaticServer(ThreadingHTTPServer):
    """While `is_online` is false, it closes each connection unanswered. `byte_count` is the size of the bodies sent."""

    def __init__(self, directory: Path, prefix: str) -> None:
        super().__init__(("127.0.0.1", 0), partial(_RequestHandler, directory=directory))
        self.prefix, self.is_online, self.byte_count = prefix, True, 0
        self.url = f"http://127.0.0.1:{self.server_port}{prefix}"

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self.is_online


class _RequestHandler(SimpleHTTPRequestHandler):
    server: StaticServer

    def send_head(self) -> Any:
        if not self.server.is_online:  # on a connection that the browser opened earlier
            return None
        if not self.path.startswith(self.server.prefix):
            return self.send_error(404)
        self.path = "/" + self.path.removeprefix(self.server.prefix)
        return super().send_head()

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.server.byte_count += source.seek(0, os.SEEK_END)
        source.seek(0)
        with contextlib.suppress(ConnectionError):  # the browser has left the page
            super().copyfile(source, outputfile)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextlib.contextmanager
def serve_directory(directory: Path, prefix: str = "/") -> Iterator[StaticServer]:
    """`prefix` is the URL path of `directory`, and ends with a slash."""
    with StaticServer(directory, prefix) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
