from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps, PngImagePlugin

from mmtocnn.errors import InputError
from mmtocnn.images import IMAGE_SUFFIXES, Picture, image_size, load_image, reorient, resizing


def marked(path, orientation):
    """A black 48x32 image with a white square from (8, 8) to (16, 16)."""
    pixels = np.zeros((32, 48, 3), np.uint8)
    pixels[8:16, 8:16] = 255
    pixels[:8, 40:] = (0, 0, 100)
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(pixels).save(path, exif=exif)
    return path


def centre_of_light(image):
    weights = image[..., 0].astype(float) * (image[..., 0] > 10)
    rows, columns = np.indices(weights.shape) + 0.5
    return np.average(columns, weights=weights), np.average(rows, weights=weights)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pixels_sizes_and_points_follow_the_exif_orientation(tmp_path, orientation, suffix):
    path = marked(tmp_path / f"a{suffix}", orientation)
    with path.open("rb") as stream:
        expected = np.array(ImageOps.exif_transpose(Image.open(stream)))
    assert np.array_equal(load_image(path), expected)
    assert image_size(path, "displayed") == ((32, 48) if orientation > 4 else (48, 32))
    assert image_size(path, "stored") == (48, 32)
    assert centre_of_light(load_image(path, "stored")) == pytest.approx((12, 12), abs=0.3)
    assert load_image(path, "displayed", (10, 7)).shape == (7, 10, 3)

    stored = np.array([[12.0, 12.0], [3.0, 20.0]])
    displayed = reorient(stored, path, "stored", "displayed")
    assert displayed[0] == pytest.approx(centre_of_light(expected), abs=0.3)
    assert np.array_equal(reorient(displayed, path, "displayed", "stored"), stored)


def test_a_jpeg_decoded_at_reduced_scale_keeps_its_geometry(tmp_path):
    # 801 is no multiple of 8: the decoder's extra pixel would move this square by 0.8.
    pixels = np.zeros((801, 801, 3), np.uint8)
    pixels[704:768, 704:768] = 255
    Image.fromarray(pixels).save(tmp_path / "a.jpg", quality=95)
    small = load_image(tmp_path / "a.jpg", size=(90, 95))
    assert centre_of_light(small) == pytest.approx((736 * 90 / 801, 736 * 95 / 801), abs=0.1)


def test_shrinking_averages_fine_stripes(tmp_path):
    pixels = np.zeros((90, 90), np.uint8)
    pixels[:, ::2] = 255
    Image.fromarray(pixels).save(tmp_path / "a.png")
    assert np.abs(load_image(tmp_path / "a.png", size=(10, 10)) - 127.5).max() < 10


@pytest.mark.parametrize(
    ("mode", "value", "suffix", "expected"),
    [
        ("L", 90, ".png", (90, 90, 90)),
        ("1", 1, ".png", (255, 255, 255)),
        ("P", (10, 20, 30), ".png", (10, 20, 30)),
        ("CMYK", (255, 0, 0, 0), ".jpg", (0, 255, 255)),
        ("I;16", 100 * 257, ".png", (100, 100, 100)),
        ("I;16", 4095, ".png", (255, 255, 255)),
        ("F", 0.5, ".tif", (255, 255, 255)),
        ("RGBA", (0, 0, 0, 0), ".png", (255, 255, 255)),
        ("LA", (0, 51), ".png", (204, 204, 204)),
    ],
)
def test_every_kind_of_pixel_becomes_rgb(tmp_path, mode, value, suffix, expected):
    Image.new(mode, (8, 8), value).save(tmp_path / f"a{suffix}")
    image = load_image(tmp_path / f"a{suffix}", size=(4, 2))
    assert (image.shape, image.dtype) == ((2, 4, 3), np.uint8)
    assert image[0, 0].tolist() == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
def test_a_file_cut_short_has_a_size_but_is_refused_on_decoding(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    Image.effect_noise((200, 100), 50).save(path)
    path.write_bytes(path.read_bytes()[:2000])
    assert image_size(path) == (200, 100)
    with pytest.raises(InputError, match="cannot be decoded"):
        load_image(path)


def test_missing_files_and_other_content_are_named(tmp_path):
    with pytest.raises(InputError, match=r"a\.jpg: no such image"):
        load_image(tmp_path / "a.jpg")
    (tmp_path / "a.jpg").write_text("<html>")
    with pytest.raises(InputError, match=r"a\.jpg: not an image"):
        image_size(tmp_path / "a.jpg")


@pytest.mark.parametrize("side", [9_000, 30_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    path = tmp_path / "a.bmp"
    Image.new("RGB", (1, 1)).save(path)
    header = bytearray(path.read_bytes())
    header[18:26] = side.to_bytes(4, "little") * 2
    path.write_bytes(header)
    with pytest.raises(InputError, match="more than 80,000,000 pixels"):
        load_image(path)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif"])
def test_an_orientation_in_xmp_alone_turns_nothing(tmp_path, suffix):
    xmp = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><a tiff:Orientation="6"/></x:xmpmeta>'
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", xmp.decode())
    path = tmp_path / f"a{suffix}"
    Image.open(marked(tmp_path / "b.bmp", 1)).convert("RGB").save(
        path, xmp=xmp, pnginfo=chunks, tiffinfo={700: xmp}
    )
    with Image.open(path) as image:
        assert image.getexif()[0x0112] == 6
    assert image_size(path) == Picture(path).size == (48, 32)
    assert centre_of_light(load_image(path)) == pytest.approx((12, 12), abs=0.5)


@pytest.mark.parametrize("suffix", [".jfif", ".avif", ".jp2", ".ppm", ".tga", ".qoi", ".pcx"])
def test_the_rarer_formats_are_read(tmp_path, suffix):
    Image.new("RGB", (16, 8), (200, 100, 50)).save(tmp_path / f"a{suffix}")
    assert suffix in IMAGE_SUFFIXES
    assert load_image(tmp_path / f"a{suffix}")[4, 8] == pytest.approx([200, 100, 50], abs=3)


def test_a_phones_heic_is_turned_once(tmp_path):
    """Stored as 96x64 with a white top left corner, to be turned clockwise."""
    path = Path(__file__).with_name("turned.heic")
    assert centre_of_light(load_image(path)) == pytest.approx((48, 16), abs=1)
    assert Picture(path.read_bytes()).size == (64, 96)
    (tmp_path / "cut.heic").write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match=r"cut\.heic: cannot be decoded"):
        load_image(tmp_path / "cut.heic")


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("size", [(1, 1), (3, 900), (57, 40), (120, 81), (333, 200)])
def test_resizing_gives_pillows_pixels_with_or_without_simd(monkeypatch, mode, size):
    noise = np.random.default_rng(0).integers(256, size=(81, 120, 3), dtype=np.uint8)
    image = Image.fromarray(noise).convert(mode)
    expected = np.array(image.resize(size, Image.Resampling.BILINEAR).convert("RGB"), int)
    assert abs(Picture(image).resized(size) - expected).max() <= 2
    monkeypatch.setattr(resizing, "simd", None)
    assert np.array_equal(Picture(image).resized(size), expected)


def test_a_large_jpeg_is_decoded_again_only_for_more_detail(tmp_path):
    pixels = np.zeros((1601, 1601), np.uint8)
    pixels[:, ::2] = 255
    Image.fromarray(pixels).save(tmp_path / "a.jpg", quality=95)
    picture = Picture(tmp_path / "a.jpg")
    assert picture.resized((200, 200)).std() < 10
    assert np.asarray(picture.whole).std() > 120
    (tmp_path / "a.jpg").unlink()
    assert picture.resized((900, 900)).shape == (900, 900, 3)
