"""The `sentlib` command, and the tools that build, serve and grade the course."""

import sys

# nbformat imports jsonschema, which treats these packages as optional. They take over a second to import, and only
# check the formats `duration` and `iri`, which no schema of Jupyter's uses.
for _name in ("isoduration", "rfc3987_syntax"):
    sys.modules.setdefault(_name, None)  # type: ignore[arg-type]
