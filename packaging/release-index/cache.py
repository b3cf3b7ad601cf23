"""Outlines of a library's files, by their hash, kept between runs of the miner."""

import pickle
from pathlib import Path

import outline
from catalogue import Library
from outline import UNREAD, Outline, Outliner
from snapshots import File


class Outlines:
    def __init__(self, folder: Path, library: Library) -> None:
        self.path = folder / f"{library.name}-{outline.VERSION}.pickle"
        self.known: dict[str, Outline] = pickle.loads(self.path.read_bytes()) if self.path.exists() else {}
        self.saved_count = len(self.known)
        self.respell = library.respell
        self.outliner = Outliner()

    def of(self, path: str, file: File) -> Outline:
        if path.endswith(".so"):
            return Outline(traits={UNREAD})
        if file.hash not in self.known:
            text = file.read().decode(errors="replace")
            for old, new in self.respell.items():
                text = text.replace(old, new)
            is_cython = path.endswith(".pyx")
            self.known[file.hash] = outline.outline_of_cython(text) if is_cython else self.outliner.outline(text)
        return self.known[file.hash]

    def save(self) -> None:
        if len(self.known) > self.saved_count:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_bytes(pickle.dumps(self.known))
