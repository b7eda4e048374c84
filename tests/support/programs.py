"""What some tests need beyond Python. Without it they skip, except in CI, which must run them all."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def missing(advice):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(advice)


def program(name, package):
    """A program from the path, or from `.tools`, where CI puts conda-forge's."""
    places = [os.environ["PATH"], str(ROOT / ".tools" / package / "bin")]
    found = shutil.which(name, path=os.pathsep.join(places))
    return found or missing(f"needs {name}: `micromamba create -p .tools/{package} -c conda-forge {name}`")


def debian_program(name, package):
    return shutil.which(name) or missing(f"needs {name}: `apt install {package}`")
