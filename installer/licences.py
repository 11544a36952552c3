"""The licences of what is bundled. A file of unknown origin, or under the GPL, stops the build."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path
from typing import NamedTuple

from installer.contents import QT_MODULES, Entry, is_system_library, qt_module
from installer.product import HERE, ROOT, VERSION

LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|copyright", re.IGNORECASE)
GPL_LIBRARY = re.compile(r"(lib|_)?(readline|gdbm)\b")


class Part(NamedTuple):
    name: str
    version: str
    licence: str
    texts: dict[str, Path]  # by the name of the copy


def write(entries: list[Entry], folder: Path) -> None:
    wheels = _wheels(entries)
    parts = [*_own(), *map(_of_wheel, wheels), *_system_libraries(entries)]
    linked = [component for wheel in wheels for component in _linked_into(wheel)]
    # PyInstaller's exception lets any program carry its loader.
    if refused := under_gpl(entries, [*parts, *linked]):
        raise SystemExit(f"Under the GPL alone, so not to be bundled: {', '.join(refused)}")
    loader = _of_wheel(distribution("pyinstaller"))
    parts.append(loader._replace(licence="GPL-2.0-or-later WITH Bootloader-exception"))
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(HERE / "licences", folder)
    for part in parts:
        for name, text in part.texts.items():
            (copy := folder / part.name / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, copy)
    with (folder / "README.txt").open("a", encoding="utf-8") as index:
        index.write(f"\nBundled\n-------\n{_table(parts)}")
        index.write(f"\nCompiled into those, as their makers list it\n{'-' * 44}\n{_table(linked)}")


def under_gpl(entries: Iterable[Entry], parts: Iterable[Part]) -> list[str]:
    files = [
        name
        for name, _, kind in entries
        if kind in ("BINARY", "EXTENSION")
        and (GPL_LIBRARY.match(Path(name).name) or qt_module(name) not in {None, *QT_MODULES})
    ]
    return files + [part.name for part in parts if _leaves_no_choice(part.licence)]


def _leaves_no_choice(licence: str) -> bool:
    return any(
        all(re.search(r"\bA?GPL(?!.*exception)", choice) for choice in term.split(" OR "))
        for term in licence.split(" AND ")
    )


def _table(parts: list[Part]) -> str:
    rows = {f"{part.name:32} {part.version:18} {part.licence}\n" for part in parts}
    return "".join(sorted(rows, key=str.lower))


def _own() -> Iterator[Part]:
    yield Part("Forecaster", VERSION, "MIT", {"LICENSE": ROOT / "LICENSE"})
    fonts, samples = ROOT / "resources/report/fonts", ROOT / "resources/samples"
    yield Part("fonts", "", "Apache-2.0", {n: fonts / n for n in ("LICENSE.txt", "SOURCES.md")})
    yield Part(
        "sample-data", "", "Public domain; CC-BY-4.0", {"SOURCES.md": samples / "SOURCES.md"}
    )
    home = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    yield Part(
        "Python", platform.python_version(), "PSF-2.0", {"LICENSE.txt": home / "LICENSE.txt"}
    )


def _wheels(entries: list[Entry]) -> list[Distribution]:
    sources = {os.path.normpath(source) for _, source, kind in entries if kind != "SYMLINK"}
    unclaimed, wheels = {source for source in sources if "site-packages" in source}, []
    for wheel in distributions():
        files = {os.path.normpath(file.locate()) for file in wheel.files or ()}
        if files & unclaimed and wheel.name.lower() not in ("forecaster", "pyinstaller"):
            wheels.append(wheel)
        unclaimed -= files
    if unclaimed:
        raise SystemExit(f"No package owns these, so their licence is unknown: {sorted(unclaimed)}")
    return wheels


def _of_wheel(wheel: Distribution) -> Part:
    about = wheel.metadata
    classes = [each for each in about.get_all("Classifier", []) if each.startswith("License ::")]
    stated = about.get("License", "")
    licence = (
        about.get("License-Expression")
        or (stated if len(stated) < 80 else "")
        or " OR ".join(each.rpartition(":: ")[2] for each in classes)
    )
    texts = {
        "-".join(file.parts[1:]).removeprefix("licenses-"): Path(file.locate())
        for file in wheel.files or ()
        if LICENCE_FILE.search(file.as_posix()) and file.suffix not in (".py", ".pyc")
    }
    if not texts and "LGPL-3.0" not in licence:  # Qt's wheels have none, and that text is ours
        raise SystemExit(f"The wheel of {wheel.name} has no licence text.")
    return Part(wheel.name, wheel.version, licence, texts)


def _linked_into(wheel: Distribution) -> Iterator[Part]:
    """The Rust crates in a wheel's bill of materials."""
    for file in wheel.files or ():
        if file.match("sboms/*.cyclonedx.json"):
            for crate in json.loads(file.read_text("utf-8"))["components"]:
                if crate.get("scope") != "excluded":
                    terms = [each.get("expression", "") for each in crate.get("licenses", ())]
                    yield Part(crate["name"], crate["version"], " AND ".join(terms), {})


def _system_libraries(entries: list[Entry]) -> Iterator[Part]:
    for name, source, _ in filter(is_system_library, entries):
        if not name.startswith("libpython"):
            package = _dpkg("--search", f"*/{Path(source).resolve().name}").partition(": ")[0]
            version = _dpkg("--show", "--showformat=${Version}", package)
            package = package.partition(":")[0]
            text = Path("/usr/share/doc", package, "copyright")
            yield Part(package, version, "See its copyright file", {"copyright": text})


def _dpkg(*arguments: str) -> str:
    return subprocess.check_output(["dpkg-query", *arguments], text=True)
