#!/usr/bin/env python3
"""Makes the release index from a folder of git clones and unpacked packages. See docs/releases.md."""

import argparse
import gc
import sys
import warnings
from collections import defaultdict
from pathlib import Path

from cache import Outlines
from catalogue import Library, read_catalogue
from history import History
from snapshots import Sources
from table import write_table


def mine(sources: Sources, libraries: list[Library], cache: Path) -> tuple[str, dict[str, object], dict[str, bytes]]:
    """The index's date, its packages and its records."""
    records: dict[str, bytes] = {}
    definitions: dict[str, list[str]] = defaultdict(list)
    mined: dict[str, object] = {}
    newest = ""
    for library in libraries:
        outlines = Outlines(cache, library)
        history = History(library, outlines)
        for snapshot in sources.snapshots(library):
            history.add(snapshot)
        outlines.save()
        sources.close()
        print(f"{library.name}: {len(history.snapshots)} releases", file=sys.stderr)
        if not history.snapshots:
            continue
        records.update(history.records())
        for name, place in history.definitions():
            definitions[name].append(place)
        mined[library.name] = {"modules": library.modules, "url": library.url}
        newest = max(newest, *(snapshot.date for snapshot in history.snapshots))
    records |= {f"defined/{name}": " ".join(sorted(places)).encode() for name, places in definitions.items()}
    return newest, mined, records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the clones and packages")
    parser.add_argument("output", type=Path)
    parser.add_argument("--libraries", type=Path, default=Path(__file__).with_name("libraries.toml"))
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/runsleuth/miner")
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")

    warnings.simplefilter("ignore")  # The parser warns of old escapes in the libraries' strings.
    gc.disable()  # Millions of small objects, and no cycles worth the search.
    date, packages, records = mine(Sources(arguments.folder), read_catalogue(arguments.libraries), arguments.cache)
    if not records:
        parser.error(f"{arguments.folder} holds no clone or package that {arguments.libraries.name} names")
    write_table(arguments.output, date, packages, records)


if __name__ == "__main__":
    main()
