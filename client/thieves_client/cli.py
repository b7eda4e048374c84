"""The `thieves` command."""

import importlib
import pkgutil

from thieves_protocol.commands import run_command

from . import commands
from .commands.group import thieves

# Importing a module adds its commands.
for module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{module.name}")


def main() -> None:
    run_command(thieves, "thieves")
