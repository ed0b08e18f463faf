"""Imports run one way, and a plain install brings all that the light half of the package needs."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[1]
LIGHT = "errors files geometry images structures formats evaluation inference scenes workflows"
HEAVY = "pseudo_labels compat datasets models engine experiments cli"
LAYERS = f"{LIGHT} {HEAVY}".split()
# Each of these is imported only by a feature that says which extra it needs.
OPTIONAL = {"structures": {"supervision"}, "scenes": {"cv2", "playwright", "segno"}}


def imports_of(layer):
    package = CHECKOUT / "mmtocnn"
    for path in [*package.glob(f"{layer}.py"), *package.glob(f"{layer}/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_part_has_a_place_in_the_order():
    parts = {path.stem for path in (CHECKOUT / "mmtocnn").glob("[a-z]*")}
    assert parts - {"plugin", "py", "weights"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_no_part_imports_a_later_one(layer):
    later = LAYERS[LAYERS.index(layer) + 1 :]
    ours = (name for name in imports_of(layer) if name[0] == "mmtocnn")
    assert [".".join(name) for name in ours if name[1:] and name[1] in later] == []


def test_a_plain_install_brings_what_the_light_parts_import():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(re.match(r"[\w.-]+", r)[0]) for r in project["dependencies"]}
    known = {"mmtocnn", *sys.stdlib_module_names}
    for module, distributions in packages_distributions().items():
        if declared & set(map(canonicalize_name, distributions)):
            known.add(module)
    undeclared = {
        (layer, name[0])
        for layer in LIGHT.split()
        for name in imports_of(layer)
        if name[0] not in known | OPTIONAL.get(layer, set())
    }
    assert undeclared == set()
