"""Finding and reading configs, the shipped ones included."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

from mmengine.config import Config

import mmtocnn
from mmtocnn.errors import InputError

_PACKAGE = Path(mmtocnn.__file__).parent
_PACKAGED = _PACKAGE / ".mim" / "configs"
SHIPPED = _PACKAGED if _PACKAGED.is_dir() else _PACKAGE.parent / "configs"
SHIPPED_PREFIX = "mmtocnn::"


def find_config(name: Path | str, beside: Path = Path()) -> Path:
    """The config that a path, or a shipped config's file name, stands for."""
    path = beside / Path(str(name).removeprefix(SHIPPED_PREFIX)).expanduser()
    # In an editable install mim finds a copy made at install time. The checkout's file is meant.
    _, in_copy, rest = path.as_posix().partition("mmtocnn/.mim/configs/")
    if in_copy:
        path = SHIPPED / rest
    if path.is_file() and not str(name).startswith(SHIPPED_PREFIX):
        return path
    wanted = Path(str(name).removeprefix(SHIPPED_PREFIX)).parts
    for shipped in sorted(SHIPPED.rglob("*.py")):
        if shipped.parts[-len(wanted) :] == wanted:
            return shipped
    raise InputError(f"{name}: there is no such config, in {beside.resolve()} or in {SHIPPED}.")


def read_config(path: Path, overrides: Mapping[str, Any] | None = None) -> Config:
    """Read a config and apply ``overrides``, whose keys may be dotted."""
    try:
        cfg = Config.fromfile(str(path))
        cfg.merge_from_dict(deepcopy(dict(overrides or {})))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # A config is code, and may raise anything.
        line = f", line {error.lineno}" if isinstance(error, SyntaxError) else ""
        raise InputError(f"{path}{line}: {type(error).__name__}: {error}") from error
    return cfg


@contextmanager
def explaining_typos(config: str) -> Iterator[None]:
    """Report as the config's a fault that shows only once its part is built."""
    try:
        yield
    except ImportError as error:  # A backend such as TensorBoard is imported on first use.
        raise InputError(f"{config}: needs a package that is not installed. {error}") from error
    except (KeyError, TypeError) as error:
        cause = str(error.args[0]) if error.args else ""
        if not re.search(r"\(\) got an unexpected keyword| is not in the .* registry", cause):
            raise
        raise InputError(
            f"{config}: {cause.split('. ')[0]}. Check the spelling, and that the setting is for "
            "this kind of model."
        ) from error


def accept_shipped_bases() -> None:
    """Let a config anywhere say ``_base_ = "mmtocnn::FILE.py"``.

    mmengine's own ``package::`` form knows only OpenMMLab's packages, and would move every
    inherited ``type`` into a registry scope that the plugin does not have.
    """
    stock = Config._get_cfg_path

    def get_cfg_path(cfg_path: str, filename: str) -> tuple[str, str | None]:
        if cfg_path.startswith(SHIPPED_PREFIX):
            return str(find_config(cfg_path)), None
        return stock(cfg_path, filename)

    Config._get_cfg_path = staticmethod(get_cfg_path)
