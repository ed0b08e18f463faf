"""Opening an image file with Pillow, and naming what is wrong with it."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from os import PathLike
from typing import BinaryIO

from PIL import Image, UnidentifiedImageError

from mmtocnn.errors import InputError

# Pillow's formats for pictures, without those that it hands to another program, such as EPS.
# The first five come first because Pillow finds them without importing all its plugins.
SUFFIXES = {
    "JPEG": ".jpg .jpeg .jpe .jfif .mpo",
    "PNG": ".png .apng",
    "BMP": ".bmp",
    "GIF": ".gif",
    "PPM": ".pbm .pgm .ppm .pnm .pfm",
    "TIFF": ".tif .tiff",
    "WEBP": ".webp",
    "AVIF": ".avif",
    "JPEG2000": ".jp2 .j2k .j2c .jpc .jpf .jpx",
    "PSD": ".psd",
    "QOI": ".qoi",
    "ICO": ".ico",
    "ICNS": ".icns",
    "DDS": ".dds",
    "DIB": ".dib",
    "PCX": ".pcx",
    "SGI": ".sgi",
    "SUN": ".ras",
    "XBM": ".xbm",
    "XPM": ".xpm",
    "TGA": ".tga",
}
IMAGE_SUFFIXES = (*" ".join(SUFFIXES.values()).split(), ".heic", ".heif", ".hif")
MAX_PIXELS = 80_000_000

ImageFile = PathLike[str] | str | bytes

# Pillow's and libheif's decoders raise all of these.
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, TypeError, struct.error)


def place_of(file: ImageFile) -> str:
    """What to call a file in a message."""
    return "image bytes" if isinstance(file, bytes) else str(file)


def open_stream(file: ImageFile) -> BinaryIO:
    """The file's bytes. The caller closes the stream."""
    return BytesIO(file) if isinstance(file, bytes) else open(file, "rb")


def open_image(stream: BinaryIO) -> Image.Image:
    """An image whose header alone has been read."""
    Image.preinit()
    try:
        return Image.open(stream, "r", tuple(SUFFIXES))
    except UnidentifiedImageError:
        stream.seek(4)
        if stream.read(4) != b"ftyp":
            raise
    from pi_heif import HeifImageFile  # Registering it would change Pillow for the whole process.

    stream.seek(0)
    return HeifImageFile(stream)


@contextmanager
def opened(file: ImageFile) -> Iterator[Image.Image]:
    """An image within the size limit. A failure to decode it becomes an ``InputError``."""
    with naming_faults(place_of(file)), open_stream(file) as stream:
        image = open_image(stream)
        check_size(image.size, place_of(file))
        yield image


@contextmanager
def naming_faults(place: str) -> Iterator[None]:
    """Turn the errors of opening and decoding into an ``InputError`` about ``place``."""
    try:
        yield
    except Image.DecompressionBombError as error:
        raise _too_large(place) from error
    except FileNotFoundError as error:
        raise InputError(f"{place}: no such image. Check the path.") from error
    except IsADirectoryError as error:
        raise InputError(f"{place}: is a folder. Give the files in it.") from error
    except PermissionError as error:
        raise InputError(f"{place}: cannot be read: {error.strerror}.") from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{place}: not an image that can be read. Save it as JPEG or PNG."
        ) from error
    except _DAMAGE as error:
        cause = str(error).strip().rstrip(".")
        raise InputError(f"{place}: cannot be decoded: {cause}. Replace the file.") from error


def check_size(size: tuple[int, int], place: object) -> None:
    """Refuse a width and height that are nothing, or past the limit."""
    if size[0] * size[1] > MAX_PIXELS:
        raise _too_large(place)
    if not size[0] * size[1]:
        raise InputError(f"{place}: is {size[0]} by {size[1]} pixels, so there is no picture.")


def _too_large(place: object) -> InputError:
    return InputError(
        f"{place}: has more than {MAX_PIXELS:,} pixels. Scale it down or cut it into parts."
    )
