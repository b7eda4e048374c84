"""The page's modules and style sheets, joined so that a visit makes few requests.

A free tunnel allows 200 requests at a time, and a roomful of people open a link at once. A bundler would need
Node at install, so this reads only the forms that the page's formatter writes: named imports and exports.
"""

import json
import posixpath
import re
from collections.abc import Mapping

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";', re.MULTILINE)
_IMPORT_LATER = re.compile(r'\bimport\("(\.[^"]+)"\)')
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+|\[[^]]*\]))", re.MULTILINE)
_SHEET = re.compile(r'^@import "(.+)";', re.MULTILINE)
# Bundles that share a module run it once. A browser asks once for an address, so each try has its own.
_PRELUDE = """const modules = (globalThis.thievesModules ??= {});
const fetchBundle = (name, tries = 0) =>
  import(`./${name}${tries ? `?${Math.random()}` : ""}`).catch(async (error) => {
    if (tries === 5) throw error;
    await new Promise((resume) => setTimeout(resume, 400 * (tries + 1)));
    return fetchBundle(name, tries + 1);
  });
"""


def bundles(sources: Mapping[str, str]) -> dict[str, str]:
    """By path. `/main.js` has one, as has each module that is imported later, with what the first lacks."""
    sheets = {path: _whole_sheet(path, sources) for path in sources if path.endswith(".css")}
    if "/main.js" not in sources:
        return sheets
    first = _needed("/main.js", sources, [])
    later = {_beside(path, it) for path, text in sources.items() for it in _IMPORT_LATER.findall(text)}
    parts = {"/main.js": first} | {it: _needed(it, sources, first.copy())[len(first) :] for it in later}
    return sheets | {f"/{_name(entry)}": _joined(entry, paths, sources) for entry, paths in parts.items()}


def _whole_sheet(path: str, sources: Mapping[str, str]) -> str:
    return _SHEET.sub(lambda found: sources[_beside(path, found[1])], sources[path])


def _needed(path: str, sources: Mapping[str, str], found: list[str]) -> list[str]:
    """Each module comes after those that it imports, so they must not import each other."""
    if path not in found:
        for _, imported in _IMPORT.findall(sources[path]):
            _needed(_beside(path, imported), sources, found)
        found.append(path)
    return found


def _joined(entry: str, paths: list[str], sources: Mapping[str, str]) -> str:
    modules = "".join(_wrapped(path, sources[path]) for path in paths)
    return f"{_PRELUDE}{modules}export const {_exports(sources[entry])} = modules[{json.dumps(entry)}];\n"


def _wrapped(path: str, text: str) -> str:
    def take(found: re.Match[str]) -> str:
        return f"const {found[1].replace(' as ', ': ')} = modules[{json.dumps(_beside(path, found[2]))}];"

    body = _IMPORT.sub(take, _EXPORT.sub("", text))
    body = _IMPORT_LATER.sub(lambda found: f'fetchBundle("{_name(_beside(path, found[1]))}")', body)
    body = body.replace("import.meta.url", f'new URL(".{path}", import.meta.url).href')
    return f"modules[{json.dumps(path)}] ??= (() => {{\n{body}return {_exports(text)};\n}})();\n"


def _exports(text: str) -> str:
    return "{" + ", ".join(it.strip("[]") for it in _EXPORT.findall(text)) + "}"


def _name(path: str) -> str:
    return path[1:].replace("/", ".").removesuffix(".js") + ".bundle.js"


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(f"{path}/../{relative}")
