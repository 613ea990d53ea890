"""Run the tests in the checkout's own environment, .venv, making it first if need be.

Arguments are passed on to pytest.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED_FROM = ENVIRONMENT / "installed-pyproject.toml"


def main() -> int:
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    project = (ROOT / "pyproject.toml").read_bytes()
    if not INSTALLED_FROM.exists() or INSTALLED_FROM.read_bytes() != project:
        print(f"Installing unshuffle and its test tools in {ENVIRONMENT}", file=sys.stderr)
        install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", ".[dev]"]
        if status := subprocess.call(install, cwd=ROOT):
            return status
        INSTALLED_FROM.write_bytes(project)
    return subprocess.call([PYTHON, "-m", "pytest", *sys.argv[1:]], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
