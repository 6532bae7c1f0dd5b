"""Time every feature, each part in its own process: python -m benchmarks [PART ...]"""

import argparse
import os
import platform
import subprocess
import sys

PARTS = [
    "training",
    "lexicons",
    "scaling",
    "reading",
    "turney",
    "neural",
    "classifiers",
    "prevalence",
    "comparison",
    "report",
    "features",
    "commands",
    "grading",
    "lab_latency",
    "site",
    "lessons",
    "hub",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts
    if unknown_parts := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no part called {unknown_parts[0]!r}; choose from {', '.join(PARTS)}")
    print(f"{os.cpu_count()} cores, {platform.system()} on {platform.machine()}, Python {platform.python_version()}")
    failed_parts = []
    for part in parts:
        print(f"\n== {part}", flush=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.{part}"]):
            failed_parts.append(part)
    sys.exit(f"These parts did not finish: {', '.join(failed_parts)}" if failed_parts else None)


if __name__ == "__main__":
    main()
