"""The archives that interpreter.js unpacks: a line of JSON with the sizes, then the files, all in gzip.

The build compresses them because a static host may not, and compiles them because that is most of Python's start-up.
"""

import gzip
import importlib.util
import io
import json
import marshal
import sys
from collections.abc import Mapping

PYODIDE_MAGIC_NUMBER = b"R\x0e\r\n"  # the bytecode version of Python 3.15
UNCHECKED_HASH_FLAGS = (1).to_bytes(4, "little")  # PEP 552: a .pyc that is valid whatever its source's timestamp


def pack_archive(files: Mapping[str, bytes]) -> bytes:
    """`files` has each file's content by its path in the worker."""
    sizes = {path: len(files[path]) for path in sorted(files)}
    return gzip.compress(b"".join([json.dumps(sizes).encode(), b"\n", *(files[path] for path in sizes)]), 6, mtime=0)


def unpack_archive(archive: bytes) -> dict[str, bytes]:
    stream = io.BytesIO(gzip.decompress(archive))
    return {path: stream.read(size) for path, size in json.loads(stream.readline()).items()}


def compile_modules(files: Mapping[str, bytes], is_library: bool) -> dict[str, bytes]:
    """`files`, with bytecode for each module. Under another version of Python than Pyodide's, they are unchanged.

    With `is_library`, the sources, docstrings and assertions are dropped, to shorten the download.
    """
    compiled_files = dict(files)
    if importlib.util.MAGIC_NUMBER != PYODIDE_MAGIC_NUMBER:
        return compiled_files
    for path in (path for path in files if path.endswith(".py")):
        code = compile(files[path], path, "exec", dont_inherit=True, optimize=2 if is_library else 0)
        bytecode = PYODIDE_MAGIC_NUMBER + UNCHECKED_HASH_FLAGS + importlib.util.source_hash(files[path])
        bytecode += marshal.dumps(code)
        if is_library:
            compiled_files[f"{path}c"] = bytecode
            del compiled_files[path]
        else:
            directory, _, name = path.removesuffix(".py").rpartition("/")
            compiled_files[f"{directory}/__pycache__/{name}.{sys.implementation.cache_tag}.pyc"] = bytecode
    return compiled_files
