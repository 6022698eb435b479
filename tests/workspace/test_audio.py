"""The audio tools, on speech made by espeak-ng and with the real Whisper tiny."""

import asyncio
import shutil
import subprocess
import sys
import wave

import pytest

from sponda import Call, SpondaError, ToolError, Toolkit
from sponda.models import hub
from sponda.workspace import audio
from sponda.workspace.folder import Folder

pytest.importorskip("faster_whisper", reason="needs the media extra")

import av

from sponda.workspace.audio import sound


@pytest.fixture
def toolkit(tmp_path):
    def make(**options):
        kit = Toolkit()
        audio.add(kit, Folder(tmp_path), **{"whisper": "tiny"} | options)
        return kit

    return make


def run(kit, name, path):
    return asyncio.run(kit.tools[name].run({"path": path}))


def speak(file, text="Good morning. The meeting is on Friday. Please bring the report."):
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", file, text], check=True)


def silence(file, seconds=2):
    with wave.open(str(file), "wb") as out:
        out.setparams((1, 2, 8000, 0, "NONE", ""))
        out.writeframes(bytes(16_000 * seconds))


def encode(source, target, codec):
    with av.open(source) as original, av.open(target, "w") as out:
        stream = out.add_stream(codec, rate=48_000)
        for frame in (*original.decode(audio=0), None):
            out.mux(stream.encode(frame))


def test_a_transcript_is_shown_as_it_is_and_a_question_is_left_to_the_model(tmp_path, toolkit):
    speak(tmp_path / "memo.wav")
    kit = toolkit()
    transcript, material = run(kit, "transcribe", "memo.wav"), run(kit, "listen", "memo.wav")
    assert "friday" in transcript.text.lower()
    assert "memo.wav (00:0" in transcript.heading["en"]
    assert (transcript.verbatim, material.verbatim, material.text) == (True, False, transcript.text)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp3", "mp3"), ("a.m4a", "aac"), ("a.opus", "libopus"), ("a.flac", "flac")]
)
def test_compressed_recordings_are_understood(tmp_path, toolkit, name, codec):
    speak(tmp_path / "memo.wav")
    encode(tmp_path / "memo.wav", tmp_path / name, codec)
    assert "friday" in run(toolkit(), "transcribe", name).text.lower()


def test_a_title_in_another_encoding_does_not_spoil_a_recording(tmp_path):
    silence(file := tmp_path / "memo.wav")
    tags = b"LIST\x14\0\0\0INFOINAM\x08\0\0\0Luned\xec\0\0"
    file.write_bytes(file.read_bytes().replace(b"data", tags + b"data"))
    assert len(sound.decode(file, "memo.wav").samples) / sound.RATE == pytest.approx(2, abs=0.01)


def test_a_changed_recording_is_heard_again(tmp_path, toolkit):
    kit = toolkit()
    speak(tmp_path / "memo.wav")
    assert run(kit, "transcribe", "memo.wav").text
    silence(tmp_path / "memo.wav")
    assert not run(kit, "transcribe", "memo.wav").text


@pytest.mark.parametrize("seconds", [0, 3])
def test_silence_gives_the_model_nothing_to_invent_from(tmp_path, toolkit, seconds):
    silence(tmp_path / "quiet.wav", seconds)
    passage = run(toolkit(), "listen", "quiet.wav")
    assert passage.heading["en"] == f"I found no speech in quiet.wav (00:0{seconds})."
    assert passage.verbatim


@pytest.mark.parametrize("content", [b"", b"not a recording\n" * 50, b"RIFF\0\0\0\0WAVEfmt "])
def test_a_damaged_recording_is_refused(tmp_path, toolkit, content):
    (tmp_path / "bad.mp3").write_bytes(content)
    with pytest.raises(ToolError, match=r"bad\.mp3 is damaged"):
        run(toolkit(), "transcribe", "bad.mp3")


def test_a_damaged_part_is_skipped_and_mentioned(tmp_path, toolkit):
    file = tmp_path / "memo.mp3"
    speak(tmp_path / "memo.wav")
    encode(tmp_path / "memo.wav", file, "mp3")
    file.write_bytes(file.read_bytes() + b"x" * 3000)
    passage = run(toolkit(), "transcribe", "memo.mp3")
    assert "friday" in passage.text.lower()
    assert "were skipped" in passage.note["en"]


def test_a_playlist_cannot_open_other_files(tmp_path, toolkit):
    silence(tmp_path / "other.wav")
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(ToolError, match=r"list\.wav is damaged"):
        run(toolkit(), "transcribe", "list.wav")


def test_a_recording_over_the_limit_is_refused(tmp_path, toolkit, monkeypatch):
    monkeypatch.setattr(sound, "MAX_MINUTES", 2)
    silence(tmp_path / "long.wav", 121)
    with pytest.raises(ToolError, match="more than 2 minutes"):
        run(toolkit(), "transcribe", "long.wav")


def test_offline_uses_the_cache_and_never_the_hub(tmp_path, toolkit, monkeypatch):
    silence(tmp_path / "quiet.wav")
    online = run(toolkit(), "transcribe", "quiet.wav")
    monkeypatch.setattr(hub, "look_up", lambda spec: pytest.fail("asked the hub"))
    assert run(toolkit(offline=True), "transcribe", "quiet.wav") == online
    monkeypatch.setenv("SPONDA_CACHE", str(tmp_path / "empty"))
    with pytest.raises(ToolError, match="not in the cache"):
        run(toolkit(offline=True), "transcribe", "quiet.wav")


def test_a_failed_download_names_its_cause(tmp_path, toolkit, monkeypatch):
    def unreachable(spec):
        raise hub.HubError("no network")

    silence(tmp_path / "quiet.wav")
    monkeypatch.setenv("SPONDA_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(hub, "look_up", unreachable)
    with pytest.raises(ToolError, match="could not get Whisper tiny: no network"):
        run(toolkit(), "transcribe", "quiet.wav")


def test_without_the_extra_the_message_gives_the_install_command(tmp_path, toolkit, monkeypatch):
    silence(tmp_path / "quiet.wav")
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    with pytest.raises(ToolError, match=r"pip install 'sponda\[media\]'"):
        run(toolkit(), "transcribe", "quiet.wav")


def test_an_unknown_size_is_refused(toolkit):
    with pytest.raises(SpondaError, match="tiny, base, small"):
        toolkit(whisper="huge")


@pytest.mark.parametrize("name", ["transcribe", "listen"])
def test_the_only_recording_needs_no_name(tmp_path, toolkit, name):
    for file in ("rec_01.m4a", "notes.md"):
        (tmp_path / file).touch()
    assert toolkit().fillers[name]("what did the caller say?", []) == [Call(name, {"path": "rec_01.m4a"})]
