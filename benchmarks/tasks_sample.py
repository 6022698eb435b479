"""Builds the sample folder that `tasks/sample.toml` describes."""

import subprocess
import tomllib
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

SETS = Path(__file__).with_name("tasks")
SAMPLE = tomllib.loads((SETS / "sample.toml").read_text(encoding="utf-8"))


def write_text(path: Path, text: str) -> None:
    path.write_bytes(text.encode())


def write_pdf(path: Path, lines: list[str]) -> None:
    """One page with a text layer. The lines are ASCII, without brackets."""
    stream = "BT /F1 12 Tf 72 740 Td 18 TL " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources <</Font <</F1 5 0 R>> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    body, index = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    path.write_bytes(
        f"{body}{index}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n".encode("ascii")
    )


def write_image(path: Path, picture: dict) -> None:
    image = Image.new("RGB", tuple(picture["size"]), "white")
    font = ImageFont.load_default(48)
    ImageDraw.Draw(image).multiline_text((40, 40), "\n".join(picture["lines"]), "black", font, spacing=30)
    image.save(path)


def write_speech(path: Path, speech: dict) -> None:
    subprocess.run(["espeak-ng", "-v", speech["voice"], "-s", "135", "-w", path, speech["text"]], check=True)


def build_sample(root: Path) -> None:
    for kind, write in {"text": write_text, "pdf": write_pdf, "image": write_image, "speech": write_speech}.items():
        for name, content in SAMPLE[kind].items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            write(root / name, content)
