"""Reading every frame of an image file, and writing frames back with no metadata but their look."""

import shutil
import struct
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple

from PIL import Image, PngImagePlugin, TiffImagePlugin

from mmtocnn.errors import InputError
from mmtocnn.images.documents import Document
from mmtocnn.images.opening import check_size, opened, place_of
from mmtocnn.images.orientation import turn_of

MAX_ANIMATION_PIXELS = 1_000_000_000
"""In all frames together, since the encoders hold a whole animation in memory."""

ADDED_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png", "TIFF": ".tif"}
"""What stands in for a format that cannot be written."""

_WRITTEN = {"PDF", "JPEG", "PNG", "GIF", "TIFF", "WEBP", "AVIF", "BMP", "PPM", "JPEG2000", "TGA"}
_QUALITY = {"JPEG": 95, "WEBP": 95, "AVIF": 90}
_PNG_FRACTION = 100_000
_GIF_CLEAR = 255


class Frame(NamedTuple):
    """A page or a moment.

    Attributes:
        image: its pixels as displayed.
        look: Pillow's options for saving that keep its colours, resolution and timing.
    """

    image: Image.Image
    look: dict[str, Any]


def output_format(document: Document) -> tuple[str, str]:
    """The format of a file's copy, and what is added to its name."""
    if document.format == "MPO":  # A JPEG with previews or depth maps, which are dropped.
        return "JPEG", ""
    if document.format in _WRITTEN:
        return document.format, ""
    with opened(document.file) as image:
        is_photograph = document.format == "HEIF" and image.mode == "RGB"
    kind = "TIFF" if document.pages > 1 else "JPEG" if is_photograph else "PNG"
    return kind, ADDED_SUFFIXES[kind]


def read_frames(document: Document) -> Iterator[Frame]:
    """The pages of an image file, or the frames of an animation, one at a time."""
    place = place_of(document.file)
    with opened(document.file) as image:
        indices: Iterable[int] = document.frames
        if document.animated:
            count = getattr(image, "n_frames", 1)
            if count * image.width * image.height > MAX_ANIMATION_PIXELS:
                raise InputError(
                    f"{place}: its {count:,} frames have more than {MAX_ANIMATION_PIXELS:,} "
                    "pixels. Scale it down or cut it into parts."
                )
            indices = range(count)
        for index in indices:
            if index != image.tell():
                image.seek(index)
            check_size(image.size, place)
            turn = turn_of(image, "displayed")
            pixels = turn.image(image.copy())
            look = _look(image, document.animated)
            if turn.swap and "dpi" in look:
                look["dpi"] = look["dpi"][::-1]
            yield Frame(pixels, look)


def _look(image: Image.Image, animated: bool) -> dict[str, Any]:
    """Chosen by name, so that a kind of metadata that nobody thought of is dropped too."""
    info = image.info
    timing = ("duration", "loop", "default_image") if animated else ()
    look = {key: info[key] for key in timing if key in info}
    if info.get("icc_profile") and image.mode != "LAB":  # That mode is converted.
        look["icc_profile"] = info["icc_profile"]
    if all(1 < dots < 2**16 for dots in info.get("dpi", [0])):
        look["dpi"] = tuple(map(float, info["dpi"]))
    if image.format == "PNG":
        look["pnginfo"] = chunks = PngImagePlugin.PngInfo()
        if "srgb" in info:
            chunks.add(b"sRGB", bytes([info["srgb"]]))
        for name, key in (b"gAMA", "gamma"), (b"cHRM", "chromaticity"):
            if key in info:
                values = [info[key]] if key == "gamma" else info[key]
                packed = (struct.pack(">I", round(value * _PNG_FRACTION)) for value in values)
                chunks.add(name, b"".join(packed))
    return look


def write_frames(stream: BinaryIO, frames: Iterator[Frame], kind: str) -> None:
    """Encode frames in one of the formats that ``output_format`` gives."""
    if kind == "TIFF":
        return _write_tiff(stream, frames)
    if kind == "GIF":
        frames = (frame._replace(image=_paletted(frame.image)) for frame in frames)
    first, *rest = frames
    options = dict(first.look)
    if kind in _QUALITY:
        options["quality"] = _QUALITY[kind]
    if rest:
        shown = rest if options.get("default_image") else [first, *rest]
        options["duration"] = [frame.look.get("duration", 0) for frame in shown]
        options.update(save_all=True, append_images=[frame.image for frame in rest])
        if kind == "GIF" and any(frame.image.has_transparency_data for frame in shown):
            options["disposal"] = 2  # Or each frame would show through the next.
    first.image.save(stream, kind, **options)


def _paletted(image: Image.Image) -> Image.Image:
    """With a GIF's exact colours, which Pillow's default method would only approximate."""
    clear = image.has_transparency_data
    paletted = image.convert("RGB").quantize(256 - clear, Image.Quantize.MEDIANCUT)
    if not clear:
        return paletted
    colours = paletted.getpalette() or []
    paletted.putpalette(colours + [0] * (3 * 256 - len(colours)))
    paletted.paste(_GIF_CLEAR, mask=image.getchannel("A").point(lambda alpha: 255 * (alpha == 0)))
    paletted.info["transparency"] = _GIF_CLEAR
    return paletted


class _TiffPages(TiffImagePlugin.AppendingTiffWriter):
    def close(self) -> None:
        """Pillow's would go back to the file when this is collected, after the file is closed."""


def _write_tiff(stream: BinaryIO, frames: Iterator[Frame]) -> None:
    """A page at a time, through a file that Pillow can read back to link the pages."""
    with tempfile.TemporaryFile() as spool:
        pages = _TiffPages(spool)
        for image, look in frames:
            compression = "group4" if image.mode == "1" else "tiff_adobe_deflate"
            image.save(pages, "TIFF", compression=compression, **look)
            pages.newFrame()
        spool.seek(0)
        shutil.copyfileobj(spool, stream)
