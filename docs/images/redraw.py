"""Run the gallery's commands, and keep a small copy of each figure that it shows."""

import re
import shlex
import tempfile
from contextlib import chdir
from pathlib import Path

from PIL import Image

from mhbench.cli import main

IMAGES = Path(__file__).resolve().parent
PIXELS = 700


def redraw() -> None:
    gallery = (IMAGES.parent / "gallery.md").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for command in re.findall(r"^mhbench (.+)$", gallery, flags=re.MULTILINE):
            if status := main(shlex.split(command)):
                raise SystemExit(status)
        for name in re.findall(r"\(images/(\S+\.png)\)", gallery):
            with Image.open(next(Path().glob(f"results/*/figures/{name}"))) as image:
                size = PIXELS, image.height * PIXELS // image.width
                small = image.convert("RGB").resize(size, Image.Resampling.LANCZOS)
            small.quantize(256, Image.Quantize.FASTOCTREE).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    redraw()
