"""Tests of the miner on small invented libraries. Run: python3 -m unittest discover packaging/release-index"""

import json
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

from catalogue import Library
from mine import mine
from outline import Outliner, line_hash
from requirements import requirements_of_project
from snapshots import Sources

QUUX = Library(name="quux", modules=["quux"], url="https://example.org/quux", clones=["quux"])
Files = dict[str, str]


def write(folder: Path, files: Files) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))


class MinerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "sources").mkdir()

    def mined(self, releases: dict[str, Files]) -> None:
        for version, files in releases.items():
            metadata = f"Name: quux\nVersion: {version}\nRequires-Dist: numpy (<2)\nRequires-Dist: rich; extra == 'x'\n"
            write(self.folder / "sources" / version, {f"quux-{version}.dist-info/METADATA": metadata, **files})
        _, _, self.records = mine(Sources(self.folder / "sources"), [QUUX], self.folder / "cache")

    def facts(self, module: str = "quux") -> list[str]:
        return self.records[f"module/{module}"].decode().splitlines()

    def test_signatures_are_kept_with_their_releases(self) -> None:
        self.mined(
            {
                "1.0": {"quux/__init__.py": "def fit(x, lr=1, *, fast): return x, lr"},
                "1.1": {"quux/__init__.py": "def fit(x, lr=1, *, fast): return x, lr\n"},
                "1.2": {"quux/__init__.py": "def fit(x, *rest, **options): return x"},
            }
        )
        self.assertEqual(self.facts(), ["\tm\t0-2", "fit\tfx * **\t2", "fit\tfx lr= ; fast >2\t0-1"])

    def test_nothing_is_run(self) -> None:
        witness = self.folder / "ran"
        self.mined({"1.0": {"quux/__init__.py": f"open({str(witness)!r}, 'w')\nsecret = 'a sentence of theirs'"}})
        self.assertFalse(witness.exists())
        self.assertNotIn(b"sentence", b"".join(self.records.values()))

    def test_stars_follow_the_list_of_exports(self) -> None:
        files = {"quux/__init__.py": "from .a import *", "quux/a.py": "__all__ = ['one']\none = two = 1"}
        self.mined({"1.0": files})
        self.assertEqual(self.facts(), ["\tm\t0", "one\taquux.a.\t0"])

    def test_a_stub_gives_only_what_it_exports(self) -> None:
        stub = "from .a import Hint, one as one\ndef native() -> Hint: ..."
        self.mined({"1.0": {"quux/__init__.py": "from ._native import *", "quux/__init__.pyi": stub}})
        self.assertEqual(self.facts(), ["\tm\t0", "native\tv\t0", "one\taquux.a.\t0"])

    def test_a_module_with_unseen_names_is_open(self) -> None:
        self.mined(
            {
                "1.0": {"quux/__init__.py": "from ._native import *"},
                "1.1": {"quux/__init__.py": "print 'of another Python'"},
                "1.2": {"quux/__init__.py": "def __getattr__(name):\n    if name == 'old': return 1"},
            }
        )
        self.assertIn("\tmopen\t0-1", self.facts())
        self.assertIn("old\t?\t2", self.facts())

    def test_imports_for_type_checkers_count_only_in_lazy_modules(self) -> None:
        guarded = "if TYPE_CHECKING:\n    from .a import One\n"
        self.mined(
            {
                "1.0": {"quux/__init__.py": guarded},
                "1.1": {"quux/__init__.py": guarded + "else:\n    sys.modules[__name__] = Lazy()"},
            }
        )
        self.assertIn("One\taquux.a.\t1", self.facts())

    def test_decorators_keep_keywords_alive(self) -> None:
        self.mined(
            {
                "1.0": {
                    "quux/__init__.py": """
            def tolerant(function):
                def inner(**kwargs):
                    kwargs.pop("auth", None)
                    return function(**kwargs)
                return inner

            @tolerant
            @deprecate_kwarg("tokenizer", new_name="processor")
            def load(processor): ...
            """
                }
            }
        )
        for fact in ("load(auth)\tk\t0", "load(tokenizer)\tk\t0", "load(tokenizer)\t>processor\t0"):
            self.assertIn(fact, self.facts())

    def test_a_replacement_is_kept_only_where_it_is_stated_of_that_name(self) -> None:
        self.mined(
            {
                "1.0": {
                    "quux/__init__.py": """
            def fit(rate, mode, size):
                warn("`rate` is deprecated and will be removed. Use `learning_rate` instead.")
                warn("`mode='x'` is deprecated. Use `fast_mode` instead.")
                warn("`size` is deprecated. Please use something else instead.")
            """
                }
            }
        )
        self.assertEqual([fact for fact in self.facts() if "\t>" in fact], ["fit(rate)\t>learning_rate\t0"])

    def test_a_missing_release_is_marked(self) -> None:
        self.mined({version: {"quux/__init__.py": ""} for version in ("1.0.0", "1.0.2", "1.1.1", "1.3.0", "2.0.0")})
        releases = json.loads(self.records["releases/quux"])
        self.assertEqual([release["follows"] for release in releases], [False, False, True, False, False])
        self.assertEqual(releases[0]["requires"], {"numpy": "<2"})

    def test_a_clone_gives_its_final_releases(self) -> None:
        clone = self.folder / "sources/quux"
        write(clone, {"src/quux/__init__.py": "one = 1", "pyproject.toml": "[project]\ndependencies = ['torch>=2']"})
        git = ["git", "-C", str(clone), "-c", "user.name=Q", "-c", "user.email=q@example.org"]
        for command in ("init -q", "add .", "commit -qm one", "tag v1.0.0", "tag v1.1.0rc1"):
            subprocess.run([*git, *command.split()], check=True, capture_output=True)
        self.mined({})
        releases = json.loads(self.records["releases/quux"])
        self.assertEqual([(each["version"], each["requires"]) for each in releases], [("1.0.0", {"torch": ">=2"})])
        self.assertIn("one\tv\t0", self.facts())

    def test_requirements_are_read_from_a_table_in_the_setup_script(self) -> None:
        script = '_deps = ["hub>=1,<2", "pytest"]\nneeds = [deps["hub"]]\nsetup(install_requires=needs, python_requires=">=3.9")'
        found = requirements_of_project(lambda path: script if path == "setup.py" else "", QUUX)
        self.assertEqual(found, ({"hub": ">=1,<2"}, ">=3.9"))

    def test_lines_keep_their_numbers_where_a_string_looks_like_a_definition(self) -> None:
        outline = Outliner().outline('text = """\n\ndef not_one():\n"""\n\ndef one():\n    call()')
        self.assertEqual([entry.name for entry in outline.entries], ["text", "one"])
        self.assertEqual(outline.line_hashes[12:], line_hash("call()").to_bytes(2, "little"))


if __name__ == "__main__":
    unittest.main()
