import io
import struct
import zlib

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from records.domain import scans
from tests.support.inputs import picture, saved

CLEAN = np.asarray(picture())
STORED_TURNS = {3: Image.ROTATE_180, 6: Image.ROTATE_90, 8: Image.ROTATE_270, 2: Image.FLIP_LEFT_RIGHT}


def difference(content, frame=0):
    pixels = scans.decode(content, frame, grey=True)
    assert pixels.dtype == np.uint8
    assert pixels.shape[::-1] == scans.measure(content, frame) == (120, 90)
    return np.abs(pixels.astype(int) - CLEAN).mean()


def with_orientation(image, kind, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    return saved(image, kind, exif=exif, **({"lossless": True} if kind == "WEBP" else {}))


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("L", "PNG"),
        ("RGB", "PNG"),
        ("RGBA", "PNG"),
        ("P", "PNG"),
        ("L", "JPEG2000"),
        ("RGB", "TIFF"),
        ("CMYK", "TIFF"),
    ],
)
def test_lossless_forms_give_the_very_same_array(mode, kind):
    assert np.array_equal(scans.decode(saved(picture().convert(mode), kind)), CLEAN)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg(mode, progressive):
    content = saved(picture().convert(mode), "JPEG", quality=95, progressive=progressive)
    assert difference(content + b"a phone's trailer") < 1


def test_colour_is_bgr():
    assert scans.decode(saved(Image.new("RGB", (4, 4), (200, 100, 10)), "PNG"))[0, 0].tolist() == [
        10,
        100,
        200,
    ]


@pytest.mark.parametrize("kind", ["TIFF", "PNG", "JPEG2000"])
@pytest.mark.parametrize("white", [65535, 4095])
def test_deep_grey_does_not_turn_white(kind, white):
    deep = Image.fromarray(np.rint(CLEAN * (white / 255)).astype(np.uint16))
    assert difference(saved(deep, kind)) == 0


def test_deep_grey_in_which_zero_is_white():
    content = saved(Image.fromarray(65535 - CLEAN.astype(np.uint16) * 257), "TIFF")
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, value) for value in (1, 0))
    assert difference(content.replace(black_is_zero, white_is_zero)) == 0


def test_one_bit_fax():
    content = saved(Image.fromarray(CLEAN > 128), "TIFF", compression="group4")
    assert np.array_equal(scans.decode(content), (CLEAN > 128) * 255)


def test_transparent_is_white():
    assert scans.decode(saved(Image.new("LA", (4, 4), (0, 0)), "PNG")).min() == 255


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", [0, 1, *STORED_TURNS])
def test_exif_rotation_is_applied_once(kind, orientation):
    stored = picture().transpose(STORED_TURNS[orientation]) if orientation > 1 else picture()
    assert difference(with_orientation(stored, kind, orientation)) < 2


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_pages(kind):
    content = saved(Image.new("L", (50, 60), 9), kind, save_all=True, append_images=[picture()])
    assert scans.count_frames(content) == 2
    assert difference(content, 1) < 2
    with pytest.raises(scans.ScanError, match="no page 3"):
        scans.decode(content, 2)


def test_a_thumbnail_is_no_page():
    thumbnail = picture(12, 9)
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    content = saved(picture(30, 30), "TIFF", save_all=True, append_images=[thumbnail, picture()])
    assert scans.count_frames(content) == 2
    assert difference(content, 1) == 0


@pytest.mark.parametrize("dpi", [72, 96, 150, 300, 417, 600])
def test_a_pdf_page_has_exactly_the_pixels_of_its_picture(dpi):
    expected = scans.decode(saved(picture(), "JPEG", quality=90))
    assert np.array_equal(scans.decode(saved(picture(), "PDF", resolution=dpi, quality=90)), expected)


def test_a_turned_pdf_page_is_upright():
    document = pdfium.PdfDocument(saved(picture().transpose(Image.ROTATE_90), "PDF", resolution=200))
    document[0].set_rotation(90)
    document.save(file := io.BytesIO())
    assert difference(file.getvalue()) < 2


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "JPEG2000", "PDF", "WEBP"])
@pytest.mark.parametrize("look", [scans.measure, scans.decode])
def test_a_cut_off_file_is_refused(kind, look):
    content = saved(picture(400, 300), kind)
    with pytest.raises(scans.ScanError, match="cut off"):
        look(content[: len(content) * 3 // 4])


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_an_oversized_image_is_refused_from_its_header(side):
    content = saved(picture(), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    content = content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]
    with pytest.raises(scans.ScanError, match="limit of 120,000,000 pixels"):
        scans.decode(content)


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"<html>Not found</html>", "not a JPEG")])
def test_what_is_no_image(content, cause):
    with pytest.raises(scans.ScanError, match=cause):
        scans.measure(content)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.sampled_from(["JPEG", "PNG", "TIFF", "PDF"]), st.integers(0, 10_000), st.binary(min_size=1, max_size=2)
)
def test_damage_gives_a_picture_or_a_scan_error(kind, where, junk):
    content = bytearray(saved(picture(24, 18), kind))
    where %= len(content)
    content[where : where + len(junk)] = junk
    try:
        assert scans.decode(bytes(content)).dtype == np.uint8
    except scans.ScanError as error:
        assert str(error)


@pytest.mark.parametrize(
    "content",
    [
        saved(picture().convert("P"), "GIF"),
        saved(picture().convert("CMYK"), "JPEG", quality=95),
        saved(Image.fromarray(CLEAN.astype(np.uint16) * 16), "TIFF"),
        saved(Image.fromarray(CLEAN > 128), "TIFF", compression="group4"),
        saved(picture(), "PDF"),
        *(with_orientation(picture().transpose(STORED_TURNS[6]), kind, 6) for kind in ("JPEG", "TIFF")),
    ],
    ids=["palette", "CMYK", "12 bits", "one bit", "PDF", "turned JPEG", "turned TIFF"],
)
@pytest.mark.parametrize("scale", [1, 0.8, 0.5])
def test_a_preview_is_the_decoded_picture_shrunk(content, scale, monkeypatch):
    monkeypatch.setattr(scans, "STRIP_HEIGHT", 7)
    full = Image.fromarray(scans.decode(content, grey=True))
    small = scans.preview(content, 0, round(scale * max(full.size))).convert("L")
    assert small.size == pytest.approx([scale * side for side in full.size], abs=1)
    assert np.abs(np.asarray(small, float) - full.resize(small.size, Image.Resampling.HAMMING)).mean() < 3
