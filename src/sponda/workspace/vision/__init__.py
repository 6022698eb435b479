"""The vision group: the text in an image, the facts that code can measure, and a copy for a model that can see."""

from collections.abc import Sequence

from sponda import Call, Passage, ToolError, Toolkit
from sponda.workspace.folder import Folder
from sponda.workspace.media import media_extra
from sponda.workspace.messages import say
from sponda.workspace.paths import named_files

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")
MAX_IMAGES = 8
TIMEOUT_SECONDS = 600


def add(kit: Toolkit, folder: Folder) -> None:
    def read_image(path: str) -> Passage:
        """Give the text in an image."""
        file = folder.file(path)
        with media_extra():
            from sponda.workspace.vision import picture, report

            return report.reading(picture.examine(file, path))

    def describe_image(paths: list[str]) -> Passage:
        """Describe or compare images, or answer a question about one, from their measurements and text."""
        files = {path: folder.file(path) for path in paths}
        if not 1 <= len(files) <= MAX_IMAGES:
            raise ToolError(say("vision_count", count=len(files), limit=MAX_IMAGES))
        with media_extra():
            from sponda.workspace.vision import picture, report

            pictures = [picture.examine(file, path) for path, file in files.items()]
            return report.description(*pictures) if len(pictures) == 1 else report.comparison(pictures)

    for each in (read_image, describe_image):
        kit.add(each, writes=False, timeout=TIMEOUT_SECONDS, budget=800)
    kit.group("vision", [read_image, describe_image])

    @kit.filler(read_image)
    def each_image(request: str, earlier: Sequence[Call]) -> list[Call]:
        return [Call("read_image", {"path": path}) for path in named_files(folder, request, earlier, suffixes=SUFFIXES)]

    @kit.filler(describe_image)
    def all_images(request: str, earlier: Sequence[Call]) -> list[Call]:
        return [Call("describe_image", {"paths": named_files(folder, request, earlier, suffixes=SUFFIXES)})]
