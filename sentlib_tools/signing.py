"""Jupyter's signatures of trusted notebooks."""

from collections.abc import Iterable
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir
from nbformat.sign import NotebookNotary
from nbformat.v4 import reads


def create_notary() -> NotebookNotary:
    """A notary with this user's key. Without `data_dir`, it would start a JupyterApp only to find that directory."""
    Path(jupyter_data_dir()).mkdir(mode=0o700, parents=True, exist_ok=True)
    return NotebookNotary(data_dir=jupyter_data_dir())


def sign_notebooks(contents: Iterable[bytes]) -> None:
    notebooks, notary = [reads(content.decode()) for content in contents], create_notary()
    with notary:
        # One transaction for all the signatures. With `autocommit`, the store's two commits for each have no effect.
        notary.store.db.autocommit = True
        notary.store.db.execute("BEGIN IMMEDIATE")
        for notebook in notebooks:
            notary.sign(notebook)
        notary.store.db.execute("COMMIT")
