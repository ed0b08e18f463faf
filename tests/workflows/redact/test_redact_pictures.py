"""A picture's copy looks as before, but for its text, and holds nothing else."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, ImageDraw, ImageFont, ImageSequence, PngImagePlugin

from mmtocnn import InputError
from mmtocnn.images import load_image
from mmtocnn.workflows.redact import Redactor, frames

PAPER = (230, 200, 90)
FAR_CORNER = (170, 122)
TOP, BOTTOM = (12, 10), (90, 90)


def is_hidden(image, ink):
    """Black, to within what lossy compression changes."""
    return np.asarray(image.convert("L"))[ink].max() <= 12


def copy_of(redactor, name):
    return Image.open(redactor.redact_file(name, f"out/{name}"))


@pytest.mark.parametrize("suffix", "jpg png gif tif webp avif bmp ppm jp2 tga".split())  # noqa: SIM905
def test_text_is_black_and_the_rest_keeps_its_format_and_colour(redactor, card, suffix):
    image, ink = card()
    image.save(f"a.{suffix}")
    copy, original = copy_of(redactor, f"a.{suffix}"), Image.open(f"a.{suffix}")
    assert copy.format == original.format
    assert is_hidden(copy, ink)
    assert copy.convert("RGB").getpixel(FAR_CORNER) == pytest.approx(PAPER, abs=4)


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [
        *[("1", "tif"), ("L", "jpg"), ("CMYK", "jpg"), ("F", "tif"), ("I", "tif")],
        *[("I;16", "png"), ("I;16B", "tif"), ("LA", "png")],
    ],
)
def test_depth_and_colour_space_are_kept(redactor, card, mode, suffix):
    image, ink = card()
    grey = image.convert("L")
    if mode.startswith("I;16"):
        deep = (np.asarray(grey, np.uint16) * 251).astype(">u2" if mode == "I;16B" else "<u2")
        image = Image.frombytes(mode, grey.size, deep.tobytes())
    else:
        image = (image if mode == "CMYK" else grey).convert(mode, dither=Image.Dither.NONE)
    image.save(f"a.{suffix}")
    copy = copy_of(redactor, f"a.{suffix}")
    assert copy.mode == ("I;16" if mode == "I;16B" else mode)
    assert is_hidden(copy, ink)
    assert copy.getpixel(FAR_CORNER) == pytest.approx(image.getpixel(FAR_CORNER), abs=3)


@pytest.mark.parametrize("height", [9, 300])
def test_tiny_and_huge_text_is_hidden(redactor, height):
    image = Image.new("L", (900, 600), 220)
    ImageDraw.Draw(image).text((60, 100), "Gate", 60, ImageFont.load_default(height))
    image.save("a.png")
    assert is_hidden(copy_of(redactor, "a.png"), np.asarray(image) < 220)


@pytest.mark.parametrize("size", [(1, 1), (700, 2), (120, 90)])
def test_a_blank_picture_is_unchanged(redactor, size):
    Image.new("RGB", size, PAPER).save("a.png")
    assert copy_of(redactor, "a.png").getcolors() == [(size[0] * size[1], PAPER)]


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "avif", "gif"])
def test_no_metadata_or_appended_data_survives(redactor, card, suffix):
    exif = Image.Exif()
    exif[ExifTags.Base.ImageDescription] = "PRIVATE"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "PRIVATE"}
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("Title", "PRIVATE")
    source = Path(f"a.{suffix}")
    notes = dict(xmp=b"<x>PRIVATE</x>", comment="PRIVATE", pnginfo=chunks)
    card()[0].save(source, exif=exif.tobytes(), **notes)
    assert b"PRIVATE" in source.read_bytes()
    if suffix != "avif":  # As a phone appends a motion photo's film.
        source.write_bytes(source.read_bytes() + b"PRIVATE")
    assert b"PRIVATE" not in redactor.redact_file(source, f"b.{suffix}").read_bytes()


def test_a_thumbnail_and_a_preview_are_dropped(redactor, card):
    image, _ = card()
    image.save("a.jpg", "MPO", save_all=True, append_images=[image])
    assert Path("a.jpg").read_bytes().count(b"\xff\xd8\xff") == 2  # Each JPEG starts so.
    assert redactor.redact_file("a.jpg", "b.jpg").read_bytes().count(b"\xff\xd8\xff") == 1

    preview = image.reduce(2)
    preview.encoderinfo = dict(tiffinfo={ExifTags.Base.NewSubfileType: 1})
    image.save("a.tif", save_all=True, append_images=[preview])
    assert (Image.open("a.tif").n_frames, copy_of(redactor, "a.tif").n_frames) == (2, 1)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "avif"])
def test_a_rotated_photograph_stays_upright_and_keeps_its_profile(redactor, card, suffix):
    image, ink = card()
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    image.rotate(90, expand=True).save(f"a.{suffix}", exif=exif, icc_profile=profile)
    copy = copy_of(redactor, f"a.{suffix}")
    assert copy.size == image.size
    assert ExifTags.Base.Orientation not in copy.getexif()
    assert is_hidden(copy, ink)
    assert copy.info["icc_profile"] == profile


def test_a_png_keeps_its_gamma_and_resolution(redactor, card):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", (100_000).to_bytes(4))
    card()[0].save("a.png", pnginfo=chunks, dpi=(254, 508))
    assert copy_of(redactor, "a.png").info == dict(gamma=1.0, dpi=(254, 508))


def test_nothing_is_left_under_transparency(redactor, card):
    image, _ = card()
    image.putalpha(0)
    image.save("a.png")
    assert not np.asarray(copy_of(redactor, "a.png")).any()


@pytest.mark.parametrize(
    ("paper", "pen"),
    [
        ((0, 0, 0, 0), (0, 0, 0, 255)),
        ((255, 255, 255, 0), (255, 255, 255, 255)),
        ((255, 255, 255, 1), (60, 60, 60, 1)),
    ],
    ids=["black on clear", "white on clear", "nearly invisible"],
)
def test_text_is_hidden_whatever_it_would_be_shown_on(redactor, card, paper, pen):
    image, ink = card(paper=paper, ink=pen, mode="RGBA")
    image.save("a.png")
    copy = copy_of(redactor, "a.png")
    assert (np.asarray(copy)[ink] == (0, 0, 0, 255)).all()
    assert copy.getpixel(FAR_CORNER)[3] == paper[3]


@pytest.mark.parametrize("suffix", ["gif", "png", "webp", "avif", "tif"])
def test_every_frame_is_redacted_and_keeps_its_time(redactor, card, suffix):
    (first, first_ink), (second, second_ink) = card(TOP), card(BOTTOM)
    first.save(f"a.{suffix}", save_all=True, append_images=[second], duration=[100, 300], loop=0)
    one, two = ImageSequence.all_frames(copy_of(redactor, f"a.{suffix}"))
    assert is_hidden(one, first_ink)
    assert is_hidden(two, second_ink)
    assert not is_hidden(two, first_ink)
    if suffix != "tif":
        assert (one.info["duration"], two.info["duration"]) == (100, 300)


def test_the_still_picture_of_an_animated_png_is_redacted_too(redactor, card):
    (still, ink), moments = card(TOP), [card(BOTTOM)[0], card((50, 50))[0]]
    still.save("a.png", append_images=moments, default_image=True, duration=[100, 300])
    first, *rest = ImageSequence.all_frames(copy_of(redactor, "a.png"))
    assert is_hidden(first, ink)
    assert [frame.info["duration"] for frame in rest] == [100, 300]


def test_a_clear_gif_stays_clear_and_keeps_its_colours(redactor):
    moments = [Image.new("P", (60, 60)) for _ in range(2)]
    for left, moment in zip((0, 30), moments, strict=True):
        moment.putpalette([0, 0, 0, 201, 33, 77, 202, 34, 77])
        moment.paste(1, (left, 0, left + 30, 30))
        moment.paste(2, (left, 30, left + 30, 60))
    moments[0].save("a.gif", append_images=moments[1:], transparency=0, disposal=2)
    copy = copy_of(Redactor(threshold=0.99, threads=1), "a.gif")
    for before, after in zip(moments, ImageSequence.Iterator(copy), strict=True):
        before.info["transparency"] = 0
        shown, expected = np.asarray(after.convert("RGBA")), np.asarray(before.convert("RGBA"))
        assert (shown * (shown[..., 3:] > 0) == expected).all()


def test_an_animation_past_the_limit_is_refused(redactor, card, monkeypatch):
    card(TOP)[0].save("a.gif", append_images=[card(BOTTOM)[0]])
    monkeypatch.setattr(frames, "MAX_ANIMATION_PIXELS", 176 * 128)
    with pytest.raises(InputError, match=r"a\.gif: its 2 frames"):
        redactor.redact_file("a.gif", "b.gif")


def test_a_format_that_cannot_be_written_gets_a_second_extension(redactor, card):
    shutil.copy(Path(__file__).parents[2] / "images/turned.heic", "a.heic")
    copy = redactor.redact_file("a.heic", "out/a.heic")
    assert copy == Path("out/a.heic.jpg")
    assert np.array(Image.open(copy, formats=["JPEG"])).shape == load_image("a.heic").shape

    image, ink = card()
    image.save("a.ico", sizes=[image.size, (88, 64)])
    copy = redactor.redact_file("a.ico", "out/a.ico")
    assert is_hidden(Image.open(copy, formats=["PNG"]), ink)
