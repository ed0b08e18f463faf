"""The names that OpenMMLab uses of the standard library, and that Python 3.14 lacks."""

import pkgutil
from importlib.machinery import ModuleSpec
from importlib.util import find_spec


def restore_find_loader() -> None:
    """Supply ``pkgutil.find_loader``, by which mmengine and mmcv look for compiled operators."""
    vars(pkgutil).setdefault("find_loader", _find_loader)


def _find_loader(name: str) -> object:
    spec: ModuleSpec | None = find_spec(name)
    return spec and spec.loader
