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
    **{
        f"libxcb-{part}.so.{version}": (f"libxcb-{part}{version}", "libxcb")
        for part, version in dict(randr=0, render=0, shape=0, shm=0, sync=1, xfixes=0, xkb=1).items()  # noqa: C408
    },
}


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def system_libraries(needed: dict[str, tuple[str, str]]) -> None:
    """Installs what is missing where that needs no password, and else prints the command."""
    missing = {library: packages for library, packages in needed.items() if not loads(library)}
    if not missing:
        return
    debian, fedora = (sorted(set(" ".join(names).split())) for names in zip(*missing.values(), strict=True))
    if shutil.which("apt-get"):
        commands = [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *debian]]
    elif shutil.which("dnf"):
        commands = [["dnf", "install", "-y", *fedora]]
    else:
        sys.exit(f"Install the packages that hold these libraries, and run this again: {' '.join(missing)}")
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if not sudo or shutil.which("sudo"):
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        if [subprocess.run(sudo + command, env=environment).returncode for command in commands][-1] == 0:
            return
    line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
    sys.exit(f"Qt needs some system libraries. Run this, and then this script again:\n\n    {line}")


def environment(extra: str) -> None:
    """Installs again only when pyproject.toml has changed."""
    stamp = VENV / f"installed-{extra}-{hashlib.sha256((ROOT / 'pyproject.toml').read_bytes()).hexdigest()[:12]}"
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
    extras = {"run": "", "test": "dev", "app": "package"}
    if command not in extras:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("cghdesk needs Python 3.11 or newer.")
    if sys.platform == "linux":
        system_libraries(ALWAYS if command == "test" else ALWAYS | ON_SCREEN)
    environment(extras[command])
    if command == "run":
        return subprocess.run([PYTHON, "-m", "cghdesk", *(arguments or ["--demo"])]).returncode
    if command == "app":
        return subprocess.run(
            [PYTHON, "-m", "PyInstaller", "--noconfirm", "packaging/cghdesk.spec"], cwd=ROOT
        ).returncode
    workers = str(min(os.cpu_count() or 1, 4))
    return subprocess.run([PYTHON, "-m", "pytest", "-n", workers, *arguments], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main())
