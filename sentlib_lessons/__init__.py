"""The lessons, one in each directory. The package also holds those that a teacher has added to a copy of the course."""

from sentlib.discovery import find_package_directories

__path__ = [str(directory) for directory in find_package_directories()]
