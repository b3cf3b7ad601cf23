"""Runs scripts in one process, since importing a library takes longer than they do. Each leaves a log, empty if it passed."""

import runpy
import sys
import traceback
import warnings
from pathlib import Path

warnings.simplefilter("ignore")
logs = Path(sys.argv[1])
for script in map(Path, sys.argv[2:]):
    text = ""
    try:
        runpy.run_path(str(script), run_name="__main__")
    except Exception as error:  # noqa: BLE001 - whatever it is, it is the script's result
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != str(script):
            frames = frames.tb_next
        text = "".join(traceback.format_exception(type(error), error, frames))
    (logs / f"{script.stem}.log").write_text(text)
