"""Voila, restricted for a projector: a menu and a page for each lab, on loopback, behind a token, with no CDN."""

import asyncio
import logging
import re
import secrets
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import nbformat
import tornado.web
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.base.handlers import JupyterHandler
from markupsafe import Markup
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

from sentlib.data.cache import get_cache_directory
from sentlib.data.catalogue import DataError, load_fetched_catalogue
from sentlib.data.pretrained import find_missing_packages
from sentlib.discovery import find_labs, find_lessons
from sentlib.views.html import create_environment
from sentlib_tools.launch_page import choose_launch_page_path
from sentlib_tools.projector.demos import Demos
lazy from sentlib_tools.slides.deck import find_lesson, render_deck

DIRECTORY = Path(__file__).parent
# Of Voila's own routes, those that a lab needs. The others list directories and serve files.
ROUTES = re.compile("/api/kernels/|/voila/(static|templates|labextensions|api/themes|api/shutdown)/")


def serve_labs(demos: dict[str, Demos], page: str, demo: str, port: int, dark: bool, open_browser: bool) -> None:
    """Serve until interrupted. The first `page` is a lab's slug (on its `demo`), slides/ID, or empty for the menu."""
    with tempfile.TemporaryDirectory(prefix="sentlib-") as root:
        for name in find_labs():
            nbformat.write(_create_notebook(name, demos[name]), Path(root, f"{name}.ipynb"))
        options = {
            "theme": "dark" if dark else "light",
            "allow_template_override": "NO",
            "allow_theme_override": "NO",
            "kernel_spec_manager_class": NativeKernelSpecManager,
            "extension_allowlist": ["@jupyter-widgets/jupyterlab-manager", "@voila-dashboards/widgets-manager8"],
            "resources": {"projector_css": _read_style_sheet()},
        }
        kernel_options = {
            "transport_encryption": "auto" if zmq.has("curve") else "disabled",
            "cull_idle_timeout": 3600,  # only kernels with no page: one that was left while it was still loading
        }
        server = Projector(
            config=Config(VoilaConfiguration=options, MappingKernelManager=kernel_options),
            config_file_paths=[],  # a voila.py or voila.json that happens to be here must not run or loosen anything
            root_dir=root,
            ip="127.0.0.1",
            port=port,
            token=secrets.token_hex(24),
            tornado_settings={"allow_remote_access": False},
            log_level=logging.ERROR,
        )
        server.demos, server.first_page, server.first_demo, server.use_browser = demos, page, demo, open_browser
        logging.getLogger("tornado.general").setLevel(logging.ERROR)  # it warns about Jupyter's pings for every page
        server.initialize([])
        server.start()


class Projector(Voila):
    demos: dict[str, Demos]
    first_page: str
    first_demo: str
    use_browser: bool

    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths.insert(0, str(DIRECTORY / "templates"))

    def init_handlers(self) -> list[Any]:
        handler_options = {"template_paths": self.template_paths, "config": self.config}
        handler_options["voila_configuration"] = self.voila_configuration
        return [
            *(route for route in super().init_handlers() if ROUTES.match(route[0])),
            *((f"/{name}", LabHandler, handler_options | {"notebook_path": f"{name}.ipynb"}) for name in find_labs()),
            ("/", MenuHandler, {"demos": self.demos, "theme": self.voila_configuration.theme}),
            (r"/slides/([^/]+)", SlidesHandler, {"dark": self.voila_configuration.theme == "dark"}),
            ("/login", MissingTokenHandler),
        ]

    def launch_browser(self) -> None:
        """Called once the port is known. Voila's own version leaves the token out of the URL."""
        query = {"token": self.token} | ({"demo": self.first_demo} if self.first_demo else {})
        url = f"{self.connection_url}{self.first_page}?{urlencode(query)}"
        print(f"Presenting at {url}\nPress Ctrl+C to stop.", flush=True)
        if self.use_browser:
            # Through a private file, as Jupyter does: other users of the computer can read a command line.
            redirect_file = choose_launch_page_path(Path(self.root_dir, "open.html"))
            redirect_file.write_text(Markup('<meta http-equiv="refresh" content="0;url={}">').format(url))
            threading.Thread(target=webbrowser.open, args=[redirect_file.as_uri()], daemon=True).start()


class NativeKernelSpecManager(KernelSpecManager):
    """With no directories to search, the only kernel is the one that this Python has."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


class LabHandler(TornadoVoilaHandler):
    async def get(self) -> None:
        _ = self.xsrf_token  # sets the cookie without which a page that is left cannot stop its kernel
        await super().get()


class MenuHandler(JupyterHandler):
    """Plain HTML, so that it needs no kernel and opens at once."""

    def initialize(self, demos: dict[str, Demos], theme: str) -> None:
        self.demos, self.theme = demos, theme

    @tornado.web.authenticated
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")  # Back must show a demo that was saved a moment ago
        html = (
            create_environment(DIRECTORY / "templates")
            .get_template("menu.html")
            .render(
                labs=find_labs(),
                lessons=[lesson for lesson in find_lessons("lesson.md").values() if lesson.id[0].isdigit()],
                demos={name: list(demos.list_files()) for name, demos in self.demos.items()},
                is_neural_missing=bool(find_missing_packages()),
                fetched=all((get_cache_directory() / "corpora" / name).is_dir() for name in load_fetched_catalogue()),
                theme=self.theme,
                style=_read_style_sheet(),
            )
        )
        self.finish(str(html))


class SlidesHandler(JupyterHandler):
    """A lesson's deck, on the labs' origin so that it can show them in a frame."""

    def initialize(self, dark: bool) -> None:
        self.dark = dark

    @tornado.web.authenticated
    async def get(self, lesson_id: str) -> None:
        try:
            html = await asyncio.to_thread(render_deck, find_lesson(lesson_id), self.dark, has_live_labs=True)
        except (DataError, OSError, ValueError) as error:
            self.set_status(404)
            html = Markup('<html lang="en"><title>No slides</title><p>{} <a href="/">All labs</a>').format(error)
        self.finish(str(html))


class MissingTokenHandler(tornado.web.RequestHandler):
    def get(self) -> None:
        self.set_status(403)
        self.set_header("Content-Type", "text/plain")
        self.finish("Open the whole address that `sentlib present` printed, with its token.")


def _create_notebook(name: str, demos: Demos) -> nbformat.NotebookNode:
    arguments = (name, str(demos.directory), demos.extra_file and str(demos.extra_file))
    # The kernel starts in a temporary directory, but a path typed into a lab is relative to the user's.
    imports = "import os\nfrom sentlib_tools.projector.page import create_page"
    code = f"{imports}\nos.chdir({str(Path.cwd())!a})\ncreate_page{arguments!a}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"title": find_labs()[name].title, "kernelspec": kernel}
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)], metadata=metadata)


def _read_style_sheet() -> str:
    return (DIRECTORY / "projector.css").read_text()
