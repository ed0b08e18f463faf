"""The shipped model, through TextDetector."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageOps

from mmtocnn import InputError, TextDetector
from mmtocnn.inference.runtime import SHIPPED_MODEL

# Where the sign's font puts its ink.
WORDS = [[44, 79, 213, 112], [232, 79, 357, 112], [44, 160, 279, 193]]


def saved(image, kind, **options):
    stream = BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def turned_by_exif(image):
    exif = Image.Exif()
    exif[274] = 6
    return saved(image.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif, quality=95)


def on_nothing(image, ink):
    layer = Image.new("RGBA", image.size, ink)
    layer.putalpha(ImageOps.invert(image.convert("L")))
    return saved(layer, "PNG")


def sixteen_bit(image):
    return np.asarray(image.convert("L")).astype(np.uint16) * 257


FORMS = {
    "pil": lambda image: image,
    "array": np.asarray,
    "grey array": lambda image: np.asarray(image.convert("L")),
    "grey and alpha array": lambda image: np.asarray(image.convert("LA")),
    "reversed view": lambda image: np.asarray(image)[..., ::-1],
    "16-bit array": sixteen_bit,
    "16-bit png": lambda image: saved(Image.fromarray(sixteen_bit(image)), "PNG"),
    "12 bits of 16": lambda image: saved(Image.fromarray(sixteen_bit(image) >> 4), "PNG"),
    "exif": turned_by_exif,
    "exif in pil": lambda image: Image.open(BytesIO(turned_by_exif(image))),
    "damaged exif": lambda image: saved(image, "PNG", exif=b"Exif\0\0II*\0"),
    "palette": lambda image: saved(image.convert("P"), "PNG"),
    "cmyk": lambda image: saved(image.convert("CMYK"), "JPEG", quality=95),
    "black on nothing": lambda image: on_nothing(image, "black"),
    "white on nothing": lambda image: on_nothing(image, "white"),
    "webp": lambda image: saved(image, "WEBP"),
    "tiff": lambda image: saved(image, "TIFF"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_picture_gives_its_words_in_order(detector, sign, form):
    assert detector(FORMS[form](sign)).boxes == pytest.approx(np.array(WORDS), abs=12)


def test_lines_on_request(sign):
    lines = [[44, 79, 357, 112], WORDS[2]]
    assert TextDetector("line")(sign).boxes == pytest.approx(np.array(lines), abs=14)


@pytest.mark.parametrize("degrees", [-30, 20])
def test_tilted_text_gets_tilted_boxes_and_straight_crops(detector, sign, degrees):
    tilted = sign.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    found = detector(tilted)
    tops = (found.polygons[:, 1] - found.polygons[:, 0]) @ [1, 1j]
    assert np.degrees(np.angle(tops)) == pytest.approx([-degrees] * 3, abs=4)
    for crop in found.crops(tilted, margin=0):
        assert crop.shape[0] < 55
        assert (crop < 128).mean() > 0.25


@pytest.mark.parametrize("colour", ["white", "black", "grey"])
@pytest.mark.parametrize("size", [(1, 1), (640, 480), (5000, 2)])
def test_a_blank_has_no_text(detector, size, colour):
    found = detector(Image.new("RGB", size, colour))
    assert (found.polygons.shape, found.boxes.shape, len(found)) == ((0, 4, 2), (0, 4), 0)
    assert len(found.to_supervision()) == 0


@pytest.mark.parametrize(
    ("size", "font_size", "leading", "margin", "font"),
    [
        ((800, 6500), 14, 60, 8, "DejaVuSans.ttf"),
        ((1280, 40), 16, 40, 8, "DejaVuSans.ttf"),
        ((2480, 3508), 36, 48, 150, "STIXGeneral.ttf"),
    ],
    ids=["screenshot", "strip", "page"],
)
def test_small_text_is_found_once(detector, typeset, hits, size, font_size, leading, margin, font):
    image, boxes = typeset(size, font_size, leading, margin, font)
    found = detector(image)
    counts = hits(boxes, found)
    assert (counts > 1).mean() < 0.002  # A word in two halves counts twice; a seam doubles a row.
    assert counts.sum() > 0.85 * max(len(boxes), len(found))


def test_words_that_fill_a_large_picture_stay_whole(detector, sign, hits):
    found = detector(sign.crop((30, 60, 390, 210)).resize((2880, 1200)))
    assert hits((np.array(WORDS) - [30, 60, 30, 60]) * 8, found).tolist() == [1] * len(found)


def test_threads_share_a_detector(detector, sign):
    images = [sign.resize((480 + 40 * n, 320)) for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(detector, images))
    for one, other in zip(together, detector.batch(images), strict=True):
        assert np.array_equal(one.polygons, other.polygons)


def test_one_image_is_no_batch(detector, sign):
    with pytest.raises(InputError, match="is one image"):
        detector.batch(np.asarray(sign))
    with pytest.raises(InputError, match="Give a list"):
        detector.batch(None)


def test_results_load_into_supervision(detector, sign):
    found = detector(sign)
    assert np.array_equal(found.to_supervision()["xyxyxyxy"], found.polygons)


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (b"not a picture", "image bytes"),
        ("nowhere.jpg", "nowhere.jpg: no such image"),
        (np.zeros((3, 20, 20), np.uint8), r"shape \(3, 20, 20\)"),
        (np.zeros((20, 20, 3)), "float64"),
        (np.zeros((0, 20, 3), np.uint8), "no picture"),
        (np.broadcast_to(np.uint8(0), (9000, 9000)), "more than 80,000,000 pixels"),
        ([], "is a list"),
    ],
)
def test_what_is_no_picture_is_named(detector, image, message):
    with pytest.raises(InputError, match=message):
        detector(image)


@pytest.mark.parametrize(
    "wrong",
    [
        dict(level="words"),
        dict(level=["word"]),
        dict(threshold=50),
        dict(threshold="0.5"),
        dict(side=0.5),
        dict(model=3),
        dict(device=0),
    ],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(InputError, match=f"^{next(iter(wrong))} is"):
        TextDetector(**wrong)


def test_a_model_file_cut_short_is_named(tmp_path):
    (tmp_path / "a.onnx").write_bytes(SHIPPED_MODEL.read_bytes()[:100_000])
    with pytest.raises(InputError, match=r"a\.onnx: is not a whole model"):
        TextDetector(model=tmp_path / "a.onnx")


def test_detecting_needs_no_torch_and_says_nothing(sign, tmp_path):
    sign.save(tmp_path / "a.png")
    code = (
        "import sys; from mmtocnn import TextDetector\n"
        "print(len(TextDetector()(sys.argv[1])), {'torch', 'mmengine', 'cv2'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", code, tmp_path / "a.png"], capture_output=True)
    assert (result.stdout.strip(), result.stderr) == (b"3 set()", b"")


def test_the_shipped_weights_fit_in_25_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED_MODEL.parent.iterdir()) < 25e6
