"""Imports point one way through the package, and its first layers need no PyTorch."""

import ast
from pathlib import Path

import mmtocnn

PACKAGE = Path(mmtocnn.__file__).parent
# A layer may import those before it. Names in one string are one layer.
LIGHT = ["errors", "files", "geometry images", "structures", "formats", "evaluation"]
LIGHT += ["inference", "scenes", "workflows"]
HEAVY = ["pseudo_labels", "compat", "datasets", "models", "engine", "experiments plugin", "cli"]
RANK = {name: rank for rank, names in enumerate(LIGHT + HEAVY) for name in names.split()}
STACK = {"torch", "torchvision", "mmcv", "mmdet", "mmengine", "timm", "transformers"}


def imports():
    """Each module's part of the package and each name that it imports, also inside functions."""
    for path in sorted(PACKAGE.rglob("*.py")):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())) if part[0] not in "_." else ():
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = [node.module] if isinstance(node, ast.ImportFrom) else []
                for alias in node.names:
                    yield path, part, ".".join([*start, alias.name]).split(".")


def test_every_part_has_its_place_in_the_order():
    assert {part for _, part, _ in imports()} <= set(RANK)


def test_no_module_imports_a_later_layer():
    wrong = [
        f"{path}: {'.'.join(name)}"
        for path, part, name in imports()
        if name[0] == "mmtocnn" and name[1:] and RANK.get(name[1], 0) > RANK[part]
    ]
    assert wrong == []


def test_the_light_layers_import_no_training_library():
    light = [(path, name[0]) for path, part, name in imports() if RANK[part] < len(LIGHT)]
    assert [(path, library) for path, library in light if library in STACK] == []
