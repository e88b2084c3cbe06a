"""Sets up all that cghdesk needs in .venv, with nothing but Python, and then runs or tests it.

python packaging/bootstrap.py run [ARGUMENTS]    the demo, or `cghdesk ARGUMENTS`
python packaging/bootstrap.py test [ARGUMENTS]   the tests, or `pytest ARGUMENTS`
python packaging/bootstrap.py app                the stand-alone application, into dist/
"""

import ctypes
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Qt's libraries, each with its package on Debian and on Fedora.
ALWAYS = {
    "libGL.so.1": ("libgl1", "mesa-libGL"),
    "libEGL.so.1": ("libegl1", "mesa-libEGL"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1 fonts-dejavu-core", "fontconfig dejavu-sans-fonts"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
ON_SCREEN = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}

EXTRAS = {"run": "", "test": "dev", "app": "package"}  # of pyproject.toml, for each command
MAX_TEST_WORKERS = 4


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_libraries(needed: dict[str, tuple[str, str]]) -> None:
    """Installs what is missing where that needs no password, and else prints the command."""
    missing = {library: packages for library, packages in needed.items() if not can_load(library)}
    if not missing:
        return
    if shutil.which("apt-get"):
        packages = {package for debian, _ in missing.values() for package in debian.split()}
        commands = [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *sorted(packages)]]
    elif shutil.which("dnf"):
        packages = {package for _, fedora in missing.values() for package in fedora.split()}
        commands = [["dnf", "install", "-y", *sorted(packages)]]
    else:
        sys.exit(f"Install the packages that hold these libraries, and run this again: {' '.join(missing)}")
    if not run_as_root(commands):
        line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
        sys.exit(f"Qt needs some system libraries. Run this, and then this script again:\n\n    {line}")


def run_as_root(commands: list[list[str]]) -> bool:
    """Whether the last command succeeded. An update of the package lists may fail in part, and do no harm."""
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if sudo and not shutil.which("sudo"):
        return False
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    statuses = [subprocess.run(sudo + command, env=environment).returncode for command in commands]
    return statuses[-1] == 0


def install_project(extra: str) -> None:
    """Into .venv. It installs again only when pyproject.toml has changed."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed-{extra}-{digest[:12]}"
    if stamp.exists():
        return
    if subprocess.run([sys.executable, "-m", "venv", VENV]).returncode:
        sys.exit("The virtual environment could not be made. On Debian or Ubuntu: sudo apt-get install python3-venv")
    print("Installing into .venv. The first time, this takes a few minutes.", flush=True)
    target = f"{ROOT}[{extra}]" if extra else str(ROOT)
    if subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", target]).returncode:
        sys.exit("pip could not install cghdesk. Its reason is above.")
    stamp.touch()


def main() -> int:
    command, *arguments = sys.argv[1:] or [""]
    if command not in EXTRAS:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("cghdesk needs Python 3.11 or newer.")
    if sys.platform == "linux":
        install_system_libraries(ALWAYS if command == "test" else ALWAYS | ON_SCREEN)
    install_project(EXTRAS[command])
    if command == "run":
        return subprocess.run([PYTHON, "-m", "cghdesk", *(arguments or ["--demo"])]).returncode
    if command == "app":
        pyinstaller = [PYTHON, "-m", "PyInstaller", "--noconfirm", "packaging/cghdesk.spec"]
        return subprocess.run(pyinstaller, cwd=ROOT).returncode
    workers = str(min(os.cpu_count() or 1, MAX_TEST_WORKERS))
    return subprocess.run([PYTHON, "-m", "pytest", "-n", workers, *arguments], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main())
