"""The vision tools, on images drawn here and with the real OCR."""

import asyncio
import io
import sys

import numpy as np
import pytest

from sponda import Agent, Call, ToolError, Toolkit
from sponda.models import Capabilities, ScriptedModel
from sponda.workspace import Workspace, vision
from sponda.workspace.folder import Folder

pytest.importorskip("rapidocr", reason="needs the media extra")

from PIL import Image, ImageDraw, ImageFont


@pytest.fixture
def kit(tmp_path):
    kit = Toolkit()
    vision.add(kit, Folder(tmp_path))
    return kit


@pytest.fixture
def run(kit):
    return lambda name, **arguments: asyncio.run(kit.tools[name].run(arguments))


def sign(text, size=(640, 240), paper="white", ink="black", mode="RGB"):
    image = Image.new(mode, size, paper)
    ImageDraw.Draw(image).multiline_text((20, 8), text, ink, ImageFont.load_default(28), spacing=14)
    return image


def test_the_text_of_an_image_is_given_line_by_line(tmp_path, run):
    sign("Invoice 2041\nTotal 318.50 EUR").save(tmp_path / "bill.png")
    passage = run("read_image", path="bill.png")
    assert [line for line in passage.text.splitlines() if line] == ["Invoice 2041", "Total 318.50 EUR"]
    assert passage.verbatim


def sideways(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    sign("Gate 42").rotate(90, expand=True).save(path, "JPEG", exif=exif)


SAVED = {
    "sideways from a phone": sideways,
    "dark on transparent": lambda path: sign("Gate 42", paper=(0, 0, 0, 0), mode="RGBA").save(path),
    "light on transparent": lambda path: sign("Gate 42", paper=(0, 0, 0, 0), ink="white", mode="RGBA").save(path),
    "16 bits": lambda path: Image.fromarray(np.asarray(sign("Gate 42", ink="#333", mode="L"), "u2") * 257).save(path),
    "CMYK": lambda path: sign("Gate 42").convert("CMYK").save(path, "TIFF"),
    "palette": lambda path: sign("Gate 42").save(path, "GIF"),
    "an almost empty screen": lambda path: sign("Gate 42", size=(1920, 1080)).save(path),
    "a thin strip": lambda path: sign("Gate 42", size=(1800, 50)).save(path, "WEBP"),
}


@pytest.mark.parametrize("how", SAVED)
def test_the_text_is_the_same_however_the_image_was_saved(tmp_path, run, how):
    SAVED[how](tmp_path / "gate.png")
    assert run("read_image", path="gate.png").text == "Gate 42"


def test_one_small_line_in_a_large_screenshot_is_found(tmp_path, run):
    screen = Image.new("RGB", (1920, 1080), "white")
    screen.paste("navy", (0, 0, 1920, 40))
    screen.paste("grey", (0, 1040, 1920, 1080))
    ImageDraw.Draw(screen).text((800, 500), "Disk full: code 28", "black", ImageFont.load_default(18))
    screen.save(tmp_path / "screen.png")
    assert run("read_image", path="screen.png").text == "Disk full: code 28"


def test_an_image_with_no_text_is_described_by_measurements_alone(tmp_path, run):
    flag = Image.new("RGB", (256, 128), "blue")
    flag.paste("yellow", (0, 0, 64, 128))
    flag.save(tmp_path / "flag.png")
    passage = run("describe_image", paths=["flag.png"])
    assert passage.heading["en"].splitlines() == [
        "flag.png: PNG, 256 × 128 pixels. Main colours: blue 75%, yellow 25%.",
        "I found no text in flag.png.",
    ]
    assert "blu 75%, giallo 25%" in passage.heading["it"]
    assert "cannot see the picture" in passage.note["en"]
    assert passage.verbatim


@pytest.mark.parametrize(("lines", "verbatim"), [(1, True), (4, False)])
def test_only_a_good_deal_of_text_is_left_for_the_model(tmp_path, run, lines, verbatim):
    sign("The shop is closed on the first Monday\n" * lines).save(tmp_path / "notice.png")
    passage = run("describe_image", paths=["notice.png"])
    assert "first Monday" in passage.text
    assert passage.verbatim is verbatim


def test_a_comparison_says_what_is_the_same_and_what_differs(tmp_path, run):
    sign("Server alpha\nStatus running").save(tmp_path / "a.png")
    sign("Server alpha\nStatus stopped").save(tmp_path / "b.jpg")
    passage = run("describe_image", paths=["a.png", "b.jpg"])
    assert "The same: size, main colours.\nDifferent: format, text." in passage.heading["en"]
    assert passage.text.splitlines() == ["  Server alpha", "- Status running", "+ Status stopped"]
    assert passage.verbatim


def test_images_of_one_size_are_compared_pixel_by_pixel(tmp_path, run):
    image = Image.new("RGB", (100, 100), "white")
    image.save(tmp_path / "a.png")
    image.save(tmp_path / "copy.bmp")
    Image.new("RGB", (100, 100), "#fafafa").save(tmp_path / "faint.png")
    image.paste("red", (10, 20, 60, 40))
    image.save(tmp_path / "marked.png")
    heading = run("describe_image", paths=["a.png", "copy.bmp", "faint.png", "marked.png"]).heading["en"]
    assert "a.png and copy.bmp have exactly the same pixels" in heading
    assert "a.png and faint.png differ only faintly" in heading
    assert "10% of their pixels, between (10, 20) and (60, 40)" in heading


def test_a_model_gets_a_small_upright_copy_without_metadata(tmp_path, run):
    sideways(tmp_path / "phone.jpg")
    Image.new("RGBA", (3000, 1500), "red").save(tmp_path / "large.png")
    passage = run("describe_image", paths=["phone.jpg", "large.png"])
    phone, large = (Image.open(io.BytesIO(each)) for each in passage.images)
    assert (phone.format, phone.size, dict(phone.getexif())) == ("JPEG", (640, 240), {})
    assert large.size == (1000, 500)


def test_the_workspace_s_vision_model_compares_images_in_their_order(tmp_path):
    Image.new("RGB", (64, 32), "red").save(tmp_path / "a.png")
    Image.new("RGB", (32, 32), "blue").save(tmp_path / "b.png")
    seeing = ScriptedModel(["One is red and one is blue."], capabilities=Capabilities(vision=True))
    answer = Agent(Workspace(tmp_path, vision_model=seeing), ScriptedModel()).ask("compare a.png and b.png")
    assert "One is red and one is blue." in answer.text
    assert "cannot see" not in answer.text
    assert [Image.open(io.BytesIO(each)).width for each in seeing.requests[0].messages[-1].images] == [64, 32]


def test_pages_that_were_not_read_are_mentioned(tmp_path, run):
    sign("Page one").save(tmp_path / "scan.tiff", save_all=True, append_images=[sign("Page two")])
    passage = run("read_image", path="scan.tiff")
    assert passage.text == "Page one"
    assert "2 pages or frames" in passage.heading["en"]


@pytest.mark.parametrize("kept", [0, 20, 600])
def test_a_damaged_image_is_refused(tmp_path, run, kept):
    file = tmp_path / "cut.png"
    sign("Gate 42").save(file)
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(ToolError, match=r"cut\.png is damaged"):
        run("read_image", path="cut.png")


@pytest.mark.parametrize("side", [9_500, 14_000])
def test_an_oversized_image_is_refused(tmp_path, run, side):
    Image.new("1", (side, side)).save(tmp_path / "map.png")
    with pytest.raises(ToolError, match="more than 80 megapixels"):
        run("describe_image", paths=["map.png"])


def test_too_many_images_are_refused(tmp_path, run):
    names = [f"{number}.png" for number in range(9)]
    for name in names:
        (tmp_path / name).touch()
    with pytest.raises(ToolError, match="1 to 8 images"):
        run("describe_image", paths=names)


def test_without_the_extra_the_message_gives_the_install_command(tmp_path, run, monkeypatch):
    (tmp_path / "a.png").touch()
    monkeypatch.delattr(vision, "picture", raising=False)
    monkeypatch.delitem(sys.modules, "sponda.workspace.vision.picture", raising=False)
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(ToolError, match=r"pip install 'sponda\[media\]'"):
        run("read_image", path="a.png")


def test_images_are_read_one_by_one_and_compared_together(tmp_path, kit):
    for name in ("a.png", "b.jpg", "notes.md"):
        (tmp_path / name).touch()
    assert kit.fillers["read_image"]("OCR a.png and b.jpg", []) == [
        Call("read_image", {"path": "a.png"}),
        Call("read_image", {"path": "b.jpg"}),
    ]
    compared = kit.fillers["describe_image"]("compare b.jpg and a.png", [])
    assert compared == [Call("describe_image", {"paths": ["b.jpg", "a.png"]})]
    again = kit.fillers["read_image"]("now give me the text in them", compared)
    assert [call.arguments["path"] for call in again] == ["b.jpg", "a.png"]
