"""Add the runtime to the site's pages."""

import hashlib

from sentlib_tools.site.pages import render_site
from sentlib_tools.site.runtime.archive import compile_modules, pack_archive
from sentlib_tools.site.runtime.bundle import RUNTIME_DIRECTORY, collect_course_files
from sentlib_tools.site.runtime.live_labs import find_live_labs
from sentlib_tools.site.runtime.packages import load_packages
from sentlib_tools.site.runtime.versioning import declare_constants, version_site
from sentlib_tools.site.source_files import read_directory

COURSE_DIRECTORY = "/course"  # in the worker


def build_site(solutions: bool = True) -> dict[str, bytes]:
    """The content of each file of the site, by its relative path."""
    return version_site(collect_runtime_files(solutions) | render_site(solutions))


def collect_runtime_files(solutions: bool) -> dict[str, bytes]:
    """An archive's name has its digest, so that a browser keeps it across builds."""
    course_files = {f"{COURSE_DIRECTORY}/{path}": content for path, content in collect_course_files(solutions).items()}
    packages = load_packages() | {"course.bin": pack_archive(compile_modules(course_files, is_library=False))}
    archives = {
        f"archives/{name.removesuffix('.bin')}-{hashlib.sha256(content).hexdigest()[:16]}.bin": content
        for name, content in packages.items()
        if name.endswith(".bin")
    }
    manifest = declare_constants("export const", ARCHIVE_PATHS=list(archives), LIVE_LAB_SOURCES=find_live_labs())
    return {
        **archives,
        **{f"runtime/{name}": content for name, content in packages.items() if name.endswith(".js")},
        **read_directory(RUNTIME_DIRECTORY / "static", "runtime/"),
        "runtime/manifest.js": manifest,
        "licences.txt": packages["licences.txt"],
    }
