"""Embed the images that a lesson's prose refers to, for the site and the slides."""

import base64
import mimetypes
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup


def embed_images(soup: BeautifulSoup, directory: Path) -> None:
    """Embed each image file, relative to `directory`. A remote image becomes a link, and any other its `alt` text."""
    for image in soup.select("img:not([src^='data:'])"):
        url, description = urlsplit(str(image.get("src", ""))), str(image.get("alt", ""))
        media_type = mimetypes.guess_file_type(url.path)[0] or ""
        if url.netloc and not image.find_parent("a"):
            image.replace_with(soup.new_tag("a", href=url.geturl(), string=description or url.geturl()))
        elif url.scheme or url.netloc or not media_type.startswith("image/"):
            image.replace_with(description)
        else:
            content = (directory / unquote(url.path)).read_bytes()
            image["src"] = f"data:{media_type};base64,{base64.b64encode(content).decode()}"
