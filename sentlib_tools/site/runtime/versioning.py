"""Keep one build's files apart from another's, and add the service worker that makes the site work offline."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path

MODULE_DIRECTORIES = ("runtime/", "practice/")
# A page's own script or style sheet: its attribute up to the site's root, and its path.
ASSET_REFERENCE = re.compile(rb'(<(?:script|link) [^>]*(?:src|href)="(?:\.\.?/)*)([\w/-]+\.(?:js|css))"')


def version_site(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """`files`, with the digest of the whole site in the URL of each page's scripts and style sheets.

    The modules move to a directory of that name, so no cache can give a page the code of another build.
    """
    service_worker = Path(__file__).with_name("service-worker.js").read_bytes()
    digest = hashlib.sha256(service_worker)
    for path in sorted(files):
        digest.update(path.encode() + hashlib.sha256(files[path]).digest())
    build = f"build-{digest.hexdigest()[:16]}"

    def move_path(path: str) -> str:
        return f"{build}/{path}" if path.startswith(MODULE_DIRECTORIES) else path

    def version_reference(match: re.Match[bytes]) -> bytes:
        return match[1] + f'{move_path(match[2].decode())}?{build}"'.encode()

    site = {
        move_path(path): ASSET_REFERENCE.sub(version_reference, content) if path.endswith(".html") else content
        for path, content in files.items()
    }
    return site | {"service-worker.js": declare_constants("const", BUILD=build, PATHS=list(site)) + service_worker}


def declare_constants(keyword: str, **values: object) -> bytes:
    """A JavaScript declaration that starts with `keyword` for each of `values`."""
    return "".join(f"{keyword} {name} = {json.dumps(value)};\n" for name, value in values.items()).encode()
