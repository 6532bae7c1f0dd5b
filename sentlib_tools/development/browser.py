"""Drive a private JupyterLab in Chromium: for the browser tests, the benchmarks and screenshots."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import BrowserContext, Page, sync_playwright

from sentlib_tools.cli.start import JUPYTER_CONFIG

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]
KERNEL_IS_IDLE = "() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"


def find_chromium() -> str | None:
    """The browser named by SENTLIB_CHROMIUM, or the first one on PATH."""
    names = [os.environ.get("SENTLIB_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@dataclass
class JupyterLab:
    root_directory: Path
    base_url: str
    token: str
    context: BrowserContext
    process: subprocess.Popen[bytes]

    def restart_server(self) -> None:
        """Stop the server and its kernels, and start another with the same directory, port and settings."""
        _stop_server(self.process)
        port = int(self.base_url.rpartition(":")[2])
        self.process = _start_server(self.root_directory, port, self.token)
        _wait_for_port(port, self.process)

    def write_notebook(self, *cells: str) -> str:
        """The name of a new notebook with these code cells."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        name = f"{secrets.token_hex(4)}.ipynb"
        nbformat.write(notebook, self.root_directory / name)
        return name

    def run_cells(self, *cells: str) -> contextlib.AbstractContextManager[Page]:
        """A page on which a new notebook with these code cells has been run."""
        return self.open_notebook(self.write_notebook(*cells))

    @contextlib.contextmanager
    def open_notebook(self, name: str, run: bool = True) -> Iterator[Page]:
        """A page that shows the notebook `name`, after Run All if `run` is true."""
        page = self.context.new_page()
        page.goto(f"{self.base_url}/lab/workspaces/w{secrets.token_hex(4)}/tree/{name}?token={self.token}")
        page.wait_for_function(KERNEL_IS_IDLE)
        page.evaluate("async () => { await jupyterapp.restored; jupyterapp.shell.collapseLeft() }")
        try:
            if run:
                execute_command(page, "notebook:run-all-cells")
            yield page
        finally:
            page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
            page.close()


def execute_command(page: Page, name: str, **arguments: str) -> None:
    page.evaluate("async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments])


def rerun_cell(page: Page, code: str, cell: int = 0) -> None:
    """Replace the source of the cell at index `cell` and run it, which is faster than a new page and kernel."""
    page.evaluate(
        """([code, cell]) => {
          const notebook = jupyterapp.shell.currentWidget.content;
          notebook.activeCellIndex = cell;
          notebook.activeCell.model.sharedModel.setSource(code);
        }""",
        [code, cell],
    )
    execute_command(page, "notebook:run-cell")


def set_theme(page: Page, theme: str) -> None:
    """`theme` is Light or Dark."""
    execute_command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
    page.wait_for_selector(f"body[data-jp-theme-name='JupyterLab {theme}']", state="attached")
    page.wait_for_selector("#jupyterlab-splash", state="detached")


@contextlib.contextmanager
def start_jupyterlab(width: int = 1280, height: int = 800) -> Iterator[JupyterLab]:
    """A server on loopback with an empty root directory and its own settings, and a browser that can reach only it."""
    with tempfile.TemporaryDirectory() as temporary_directory, sync_playwright() as playwright:
        root_directory, port, token = Path(temporary_directory), find_free_port(), secrets.token_hex(16)
        server, lab = _start_server(root_directory, port, token), None
        try:
            browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
            context = browser.new_context(viewport={"width": width, "height": height})
            context.set_default_timeout(120_000)
            context.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"), lambda route: route.abort())
            _wait_for_port(port, server)
            lab = JupyterLab(root_directory, f"http://127.0.0.1:{port}", token, context, server)
            yield lab
            browser.close()
        finally:
            _stop_server(lab.process if lab else server)


def find_free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _start_server(root_directory: Path, port: int, token: str) -> subprocess.Popen[bytes]:
    directory_variables = [
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_DATA_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
        "JUPYTERLAB_SETTINGS_DIR",
        "IPYTHONDIR",
    ]
    environment = os.environ | {name: str(root_directory / f".{name}") for name in directory_variables}
    environment |= {"JUPYTER_TOKEN": token, "JUPYTER_CONFIG_PATH": str(JUPYTER_CONFIG)}
    notification_settings = (
        root_directory / ".JUPYTERLAB_SETTINGS_DIR/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    )
    notification_settings.parent.mkdir(parents=True, exist_ok=True)
    notification_settings.write_text('{"fetchNews": "false", "checkForUpdates": false}')
    options = (
        f"--no-browser --allow-root --ip=127.0.0.1 --port={port} --ServerApp.port_retries=0 --LabApp.news_url=None"
        " --LabApp.expose_app_in_browser=True --LabApp.extension_manager=readonly"
        " --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
    )
    arguments = [sys.executable, "-m", "jupyterlab", *options.split()]
    return subprocess.Popen(
        arguments, cwd=root_directory, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def _stop_server(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    process.wait(60)


def _wait_for_port(port: int, server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start on port {port}.")
