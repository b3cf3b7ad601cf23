"""Environments from conda-forge, and single releases unpacked to be laid over them."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

CHANNEL = ["--override-channels", "--channel", "conda-forge"]
PYTHON = "3.10"
# conda-forge's names, where they are not PyPI's.
CONDA_NAMES = {"torch": "pytorch", "huggingface-hub": "huggingface_hub"}


class Conda:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.variables = {**os.environ, "CONDA_PKGS_DIRS": str(folder / "packages")}

    def mamba(self, *arguments: str) -> str:
        done = subprocess.run(
            ["micromamba", *arguments], env=self.variables, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise RuntimeError(f"micromamba {' '.join(arguments)}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def environment(self, name: str, specs: list[str]) -> Path:
        prefix = self.folder / "environments" / name
        if not (prefix / "bin/python").exists():
            self.mamba("create", "--yes", "--quiet", "--prefix", str(prefix), *CHANNEL, f"python={PYTHON}", *specs)
        return prefix

    def install(self, prefix: Path, specs: list[str]) -> None:
        self.mamba("install", "--yes", "--quiet", "--prefix", str(prefix), *CHANNEL, *specs)

    def builds(self, name: str) -> list[dict[str, str]]:
        saved = self.folder / "searches" / f"{name}.json"
        if not saved.exists():
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_text(self.mamba("search", "--json", *CHANNEL, CONDA_NAMES.get(name, name)))
        return builds_in(saved)

    def unpacked(self, name: str, version: str) -> Path:
        """The release's site-packages, without its dependencies."""
        tag = "py" + PYTHON.replace(".", "")
        usable = [
            build
            for build in self.builds(name)
            if build["version"] == version
            and "cuda" not in build["build"]
            and "pypy" not in build["build"]
            and (build["subdir"] == "noarch" or tag in build["build"])
        ]
        if not usable:
            raise RuntimeError(f"conda-forge has no {name} {version} for Python {PYTHON}")
        url = usable[0]["url"]
        stem = url.rpartition("/")[2].removesuffix(".conda").removesuffix(".tar.bz2")
        if not self.sites(stem):
            self.mamba(
                "create", "--yes", "--quiet", "--download-only", "--no-deps", "--prefix", str(self.folder / "none"), url
            )
        return self.sites(stem)[0]

    def sites(self, stem: str) -> list[Path]:
        # Newer clients keep a folder for each channel.
        folders = [each for depth in ("", "*/*/*/*/") for each in (self.folder / "packages").glob(depth + stem)]
        sites = [each / site for each in folders for site in ("site-packages", f"lib/python{PYTHON}/site-packages")]
        return [site for site in sites if site.is_dir()]


@cache
def builds_in(search: Path) -> list[dict[str, str]]:
    builds: list[dict[str, str]] = json.loads(search.read_text())["result"]["pkgs"]
    return builds
