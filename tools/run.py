"""Installs the checkout into its own .venv, and runs a program from there.

    python3 tools/run.py centroidlab
    python3 tools/run.py --dev pytest

With --dev, the development tools are installed too. It needs no root, and leaves the system's
Python alone. That Python may be too old for Centroid Lab, as macOS's is: uv then fetches one.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
UV, VENV = CHECKOUT / ".uv", CHECKOUT / ".venv"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def pip_command(scratch):
    """Python's own pip, or else one that is unpacked in `scratch`."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if find_spec("ensurepip"):
        subprocess.run([sys.executable, "-m", "venv", scratch], check=True)
        return [scratch / PROGRAMS / "python", "-m", "pip"]
    # Debian and Ubuntu come with neither, but any user may download the package that holds pip.
    subprocess.run(["apt-get", "-qq", "download", "python3-pip-whl"], cwd=scratch, check=True)
    subprocess.run(["dpkg", "--extract", *scratch.glob("*.deb"), scratch], check=True)
    return [sys.executable, next(scratch.rglob("pip-*.whl")) / "pip"]


def uv(*words):
    """Run uv, the installer. The first time, pip puts it in a folder of its own."""
    folders = os.pathsep.join([str(UV / "bin"), str(UV / "Scripts")])
    if not shutil.which("uv", path=folders):
        # With --target, pip does not mind an "externally managed" Python.
        # The Microsoft Store's Python sets --user, which cannot go with it.
        options = ["-q", "--disable-pip-version-check", "--no-user", "--upgrade", "--target", UV]
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run([*pip_command(Path(scratch)), "install", *options, "uv"], check=True)
    subprocess.run([shutil.which("uv", path=folders), *words], cwd=CHECKOUT, check=True)


def install(for_development):
    """Skipped while nothing has changed, so that a lecture needs no network."""
    record = VENV / ("installed-dev" if for_development else "installed")
    wanted = bytes(CHECKOUT) + (CHECKOUT / "pyproject.toml").read_bytes()
    if record.exists() and record.read_bytes() == wanted:
        return
    if not shutil.which("python", path=VENV / PROGRAMS):
        uv("venv", "-q", "--clear", VENV)
    # `uv run` would lock the newest Qt, which has no wheel for an older macOS or Linux.
    # `uv pip` takes the newest wheels that suit this machine.
    groups = ["--group", "dev"] if for_development else []
    wheels = ["--only-binary", ":all:", "--no-binary", "centroidlab"]
    uv("pip", "install", "--python", VENV, *wheels, "--editable", ".", *groups)
    record.write_bytes(wanted)


def main(words):
    for_development = words[:1] == ["--dev"]
    command = words[1:] if for_development else words
    if not command:
        sys.exit(__doc__)
    try:
        install(for_development)
    except (OSError, subprocess.CalledProcessError) as error:
        needs = "a network" if UV.exists() else "a network, and pip (on Debian, python3-pip)"
        sys.exit(f"{error}\nThe install failed. It needs {needs}.")
    os.environ["PATH"] = os.pathsep.join([str(VENV / PROGRAMS), *os.get_exec_path()])
    program = shutil.which(command[0])
    if program is None:
        sys.exit(f"There is no program named {command[0]}. Development tools need --dev before it.")
    if os.name == "nt":  # There, `execv` would give the prompt back at once.
        sys.exit(subprocess.call([program, *command[1:]]))
    os.execv(program, command)


if __name__ == "__main__":
    main(sys.argv[1:])
