"""This module finds what the kinds of task and the challenge add to the site. The core imports none of them by name.

Each has a package, in which all of these are optional: the modules `urls`, `api`, `tags`, `hooks` and `demo`, and
the folders `templates`, `static` and `locale`. docs/plugins.md says what each holds.
"""

from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from scoring.kinds.registry import all_kinds


def module_names(name: str) -> list[str]:
    return [f"{package}.{name}" for package in _packages() if find_spec(f"{package}.{name}")]


def modules(name: str) -> list[ModuleType]:
    return [import_module(each) for each in module_names(name)]


def folders(name: str) -> list[Path]:
    return [Path(str(folder)) for package in _packages() if (folder := files(package) / name).is_dir()]


def _packages() -> list[str]:
    """Several kinds may share a package."""
    return [*dict.fromkeys(kind.site_package for kind in all_kinds() if kind.site_package), "campaign.challenge"]
