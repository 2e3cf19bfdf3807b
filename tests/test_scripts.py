"""How the scripts set themselves up."""

import os
import subprocess

import pytest
from conftest import ROOT

NOBODY = 65534

# A system on which only `present` is installed. Each sudo is printed, and none is carried out.
SYSTEM = """
apt-get() { exit 9; }
dpkg-query() { [[ ${!#} == present ]] && echo 'install ok installed'; }
sudo() { ((MAY_SUDO)) && echo "sudo $*" >&2; }
"""


def install_as_user(packages, may_sudo):
    script = (ROOT / "scripts/setup.sh").read_text() + SYSTEM + f"install_packages {packages}"
    return subprocess.run(
        ["bash", "-c", script],
        cwd="/",
        env={"PATH": os.defpath, "MAY_SUDO": str(int(may_sudo))},
        user=NOBODY if os.getuid() == 0 else None,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )


def test_user_without_root_is_given_the_command():
    done = install_as_user("first present second", may_sudo=False)
    assert done.returncode == 1
    assert done.stderr.endswith("apt-get update && apt-get install --no-install-recommends first second\n")


def test_only_missing_packages_are_installed():
    done = install_as_user("present first", may_sudo=True)
    assert done.returncode == 0
    assert done.stderr.endswith("install --yes --no-install-recommends first\n")
    assert install_as_user("present", may_sudo=True).stderr == ""


@pytest.mark.parametrize("name", ["quickstart.sh", "test.sh", "lint.sh"])
def test_unknown_argument_shows_the_usage(name):
    done = subprocess.run([ROOT / "scripts" / name, "--what"], capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert (ROOT / "scripts" / name).read_text().splitlines()[1][2:] in done.stderr
