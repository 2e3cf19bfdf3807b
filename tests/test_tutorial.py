"""The tutorial's commands run, print what it quotes, and write the files that it names."""

import os
import re
import subprocess

from conftest import PROGRAM, ROOT


def test_tutorial_does_what_it_says(tmp_path):
    page = (ROOT / "docs" / "tutorial.md").read_text()
    commands, quotes = (
        "".join(re.findall(f"```{kind}\n(.*?)```", page, re.DOTALL)) for kind in ("sh", "text")
    )
    path = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"
    printed = subprocess.check_output(
        ["bash", "-ec", commands], cwd=tmp_path, env={**os.environ, "PATH": path}, text=True
    )
    assert quotes and set(quotes.splitlines()) <= set(printed.splitlines())
    named = set(re.findall(r"`(\w+\.(?:png|h5))`", page))
    assert named and named <= {file.name for file in tmp_path.iterdir()}
