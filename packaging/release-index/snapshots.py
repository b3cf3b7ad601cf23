"""The releases of a library in a folder of git clones and unpacked packages, each as a set of files."""

import hashlib
import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.parser import HeaderParser
from functools import partial
from pathlib import Path
from typing import NamedTuple

from catalogue import Library
from requirements import Requirements, requirements_of_project, without_conditions

CODE = (".py", ".pyi", ".pyx", ".so")
FINAL_VERSION = re.compile(r"\d+(?:\.\d+)+(?:\.post\d+)?")
# Where conda's packages, and unpacked wheels, keep their modules.
SITES = ("site-packages", "lib/python*/site-packages", ".")


class File(NamedTuple):
    hash: str
    read: Callable[[], bytes]


@dataclass
class Snapshot:
    version: str
    date: str
    is_tag: bool
    files: dict[str, File]  # by the path under site-packages
    requirements: Requirements
    patched: set[str] = field(default_factory=set)  # files that the packager changed


def version_key(version: str) -> tuple[int, ...]:
    release, _, post = version.partition(".post")
    numbers = [int(number) for number in release.split(".")]
    return (*numbers, *[0] * (4 - len(numbers)), int(post or -1))


class Clone:
    def __init__(self, folder: Path) -> None:
        self.git = ["git", "-C", str(folder)]
        self.reader = subprocess.Popen(
            [*self.git, "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def lines(self, *arguments: str) -> list[str]:
        return subprocess.run([*self.git, *arguments], check=True, capture_output=True, text=True).stdout.splitlines()

    def read(self, name: str) -> bytes:
        """Empty for an object that the clone lacks."""
        assert self.reader.stdin and self.reader.stdout
        self.reader.stdin.write(f"{name}\n".encode())
        self.reader.stdin.flush()
        size = self.reader.stdout.readline().split()[-1]
        return self.reader.stdout.read(int(size) + 1)[:-1] if size.isdigit() else b""

    def text(self, tag: str, path: str) -> str:
        return self.read(f"{tag}:{path}").decode(errors="replace")

    def close(self) -> None:
        self.reader.communicate()

    def files(self, tag: str, library: Library) -> dict[str, File]:
        files: dict[str, File] = {}
        for module in library.modules:
            root = module.replace(".", "/")
            for folder in library.folders.get(module, [f"src/{root}", root]):
                rows = [row.split(maxsplit=3) for row in self.lines("ls-tree", "-r", tag, f"{folder}/")]
                code = {path: blob for _, _, blob, path in rows if path.endswith(CODE)}
                if f"{folder}/__init__.py" in code:
                    files |= {
                        root + path[len(folder) :]: File(blob, partial(self.read, blob)) for path, blob in code.items()
                    }
                    break
        return files

    def snapshots(self, library: Library) -> Iterator[Snapshot]:
        for row in self.lines("for-each-ref", "--format=%(refname) %(creatordate:short)", "refs/tags"):
            tag, date = row.split(" ")
            named = re.fullmatch(library.tag, tag.removeprefix("refs/tags/"))
            if named and version_key(named[1]) >= version_key(library.since) and (files := self.files(tag, library)):
                requirements = requirements_of_project(partial(self.text, tag), library)
                yield Snapshot(named[1], date, True, files, requirements)


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def files_under(site: Path, library: Library) -> dict[str, File]:
    files = {}
    for module in library.modules:
        for folder, _, names in os.walk(site / module.replace(".", "/")):
            for path in (Path(folder, name) for name in names if name.endswith(CODE)):
                content = b"" if path.suffix == ".so" else path.read_bytes()
                files[str(path)[len(str(site)) + 1 :]] = File(hashlib.sha1(content).hexdigest(), path.read_bytes)
    return files


def packages_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """The name and the metadata file of each package that was unpacked there."""
    for site in SITES:
        for pattern in ("*.dist-info/METADATA", "*.egg-info/PKG-INFO"):
            for metadata in folder.glob(f"{site}/{pattern}"):
                yield canonical(metadata.parent.name.partition("-")[0]), metadata


def snapshot_of_package(folder: Path, metadata: Path, library: Library) -> Snapshot | None:
    """A conda package is dated by its build, and a wheel by its files, unless the catalogue has the date."""
    headers = HeaderParser().parsestr(metadata.read_text(errors="replace"))
    version, seconds = headers["Version"], metadata.stat().st_mtime
    if (conda_index := folder / "info/index.json").exists():
        built = json.loads(conda_index.read_text())
        version, seconds = built["version"], built["timestamp"] / 1000
    if not FINAL_VERSION.fullmatch(version) or version_key(version) < version_key(library.since):
        return None
    date = library.dates.get(version, datetime.fromtimestamp(seconds, UTC).date().isoformat())
    requirements = Requirements(
        without_conditions(headers.get_all("Requires-Dist", [])), headers["Requires-Python"] or ""
    )
    patches = "".join(patch.read_text(errors="replace") for patch in folder.glob("info/recipe/**/*.patch"))
    patched = set(re.findall(r"^\+\+\+ (?:b/)?(?:src/)?(\S+\.py)", patches, re.MULTILINE))
    return Snapshot(version, date, False, files_under(metadata.parent.parent, library), requirements, patched)


class Sources:
    """A folder whose subfolders are clones, named as in the catalogue, or unpacked packages under any name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.packages = [
            (name, each, metadata) for each in sorted(folder.iterdir()) for name, metadata in packages_in(each)
        ]
        self.clones: list[Clone] = []

    def snapshots(self, library: Library) -> list[Snapshot]:
        """Oldest first. What was published wins over its tag."""
        found: dict[tuple[int, ...], Snapshot] = {}
        for name in library.clones:
            if (self.folder / name).is_dir():
                self.clones.append(Clone(self.folder / name))
                found |= {version_key(each.version): each for each in self.clones[-1].snapshots(library)}
        for name, folder, metadata in self.packages:
            if name == library.name and (snapshot := snapshot_of_package(folder, metadata, library)) and snapshot.files:
                found[version_key(snapshot.version)] = snapshot
        return [found[key] for key in sorted(found)]

    def close(self) -> None:
        while self.clones:
            self.clones.pop().close()
