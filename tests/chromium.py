"""Headless Chromium. As a script, it takes the picture in the docs: `chromium.py REPORT.html OUT.png`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser")
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --hide-scrollbars --enable-logging=stderr"
)


def browse(page, *options):
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [PROGRAM, *_FLAGS.split(), *as_root, f"--user-data-dir={profile}", *options]
        url = Path(page).resolve().as_uri()
        return subprocess.run([*command, url], capture_output=True, text=True, check=True, timeout=120)


if __name__ == "__main__":
    from PIL import Image  # Comes with matplotlib.

    source, picture = sys.argv[1:]
    browse(source, "--window-size=980,1060", "--force-device-scale-factor=1.5", f"--screenshot={picture}")
    Image.open(picture).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(picture, optimize=True)
