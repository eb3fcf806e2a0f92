"""The command, which is the native program that the package carries."""

import os
import signal
import subprocess
import sys
from typing import NoReturn

from ._c_api import NATIVE


def main() -> NoReturn:
    command = [str(NATIVE / "bin/spirv-fix-f64"), *sys.argv[1:]]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    # Python ignores these, and a program under `run` would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
