import io
import struct
import zlib
from itertools import product

import numpy as np
import pikepdf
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


def pdf_of(draw, **options):
    """A page of 120 x 90 points. `draw` takes a way to store pictures, and gives each with its place."""
    document = pikepdf.new()

    def stored(image, **entries):
        kind = {"BitsPerComponent": 8, "ColorSpace": pikepdf.Name.DeviceGray}
        if image.mode == "1":
            kind = {"BitsPerComponent": 1, "ImageMask": True}
        size = {"Width": image.width, "Height": image.height}
        return document.make_stream(image.tobytes(), Subtype=pikepdf.Name.Image, **size, **kind, **entries)

    page, content = document.add_blank_page(page_size=(120, 90)), ""
    for image, (left, bottom, width, height) in draw(stored):
        name = page.add_resource(image, pikepdf.Name.XObject)
        content += f"q {width:.2f} 0 0 {height:.2f} {left:.2f} {bottom:.2f} cm {name} Do Q\n"
    page.Contents = document.make_stream(content.encode())
    document.save(file := io.BytesIO(), **options)
    return file.getvalue()


PAGE = (0, 0, 120, 90)
INK = np.random.default_rng(0).random((630, 840)) < 0.3


@pytest.mark.parametrize("form", ["Mask", "SMask", "stencil"])
def test_a_pdf_page_has_the_resolution_of_its_mask(form):
    def layers(stored):
        black, mask = Image.new("L", (40, 30)), stored(Image.fromarray(~INK))
        yield stored(Image.new("L", (40, 30), 255)), PAGE
        if form == "SMask":
            mask = stored(Image.fromarray(INK).convert("L"))
        yield mask if form == "stencil" else stored(black, **{form: mask}), PAGE

    content = pdf_of(layers, object_stream_mode=pikepdf.ObjectStreamMode.generate)
    assert np.array_equal(scans.decode(content, grey=True) < 128, INK)


@pytest.mark.parametrize("tile", [(840, 30), (60, 45)], ids=["strips", "tiles"])
def test_a_pdf_page_in_pieces_has_the_pixels_of_the_whole(tile):
    whole, (width, height) = Image.fromarray(INK).convert("L"), tile

    def pieces(stored):
        for x, y in product(range(0, 840, width), range(0, 630, height)):
            piece = stored(whole.crop((x, y, x + width, y + height)))
            yield piece, (x / 7, (630 - y - height) / 7, width / 7, height / 7)

    assert np.array_equal(scans.decode(pdf_of(pieces)), whole)


def test_a_small_fine_stamp_does_not_set_a_pdf_pages_resolution():
    content = pdf_of(lambda stored: [(stored(picture()), PAGE), (stored(picture(400, 400)), (1, 1, 4, 4))])
    assert scans.measure(content) == (120, 90)


@pytest.mark.parametrize(
    ("before", "after"),
    [(b"", bytes(9000)), (b"Content-Type: text/html\r\n" * 30, b"")],
    ids=["after", "before"],
)
def test_bytes_around_a_pdf_do_no_harm(before, after):
    assert difference(before + saved(picture(), "PDF") + after) < 2


def test_a_cut_off_pdf_that_would_open_is_refused():
    content = pdf_of(lambda stored: [(stored(Image.fromarray(INK)), PAGE)], linearize=True)
    assert scans.measure(content) == (840, 630)
    with pytest.raises(scans.ScanError, match="cut off"):
        scans.measure(content[: len(content) // 2])


def written_page(seed):
    marks = np.random.default_rng(seed).random((60, 80)) < 0.2
    return Image.fromarray(~marks).convert("L").resize((801, 603))


def test_a_tiff_pyramid_is_one_page_and_a_coarser_page_is_another():
    def levels(page):
        return [page, page.reduce(2), page.resize((200, 150)), page.reduce(16)]

    first, *rest = *levels(written_page(1)), *levels(written_page(2)), written_page(3).reduce(2)
    content = saved(first, "TIFF", save_all=True, append_images=rest)
    assert scans.count_frames(content) == 3
    assert np.array_equal(scans.decode(content, 1), written_page(2))
    assert scans.measure(content, 2) == (401, 302)


@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
def test_a_phones_formats_are_taken_upright(kind):
    assert difference(saved(picture().convert("RGB"), kind, quality=95)) < 2
    exif = Image.Exif()
    exif[0x112] = 6
    turned = picture().convert("RGB").transpose(STORED_TURNS[6])
    content = saved(turned, kind, quality=95, exif=exif.tobytes())
    assert difference(content) < 2
    with pytest.raises(scans.ScanError, match="cut off"):
        scans.decode(content[:-100])


@pytest.mark.parametrize("junk", [b"", bytes(3000), b"\xff\xd3" * 1500], ids=["lost", "zeroed", "markers"])
def test_a_jpeg_that_is_damaged_in_the_middle_is_named_so(junk):
    content = saved(written_page(1), "JPEG")
    damaged = content[:20_000] + junk + content[23_000:]
    with pytest.raises(scans.ScanError, match=r"damaged \(Corrupt JPEG"):
        scans.measure(damaged)
    assert scans.preview(damaged, 0, 801).size == (801, 603)  # one that is stored already is still shown


@pytest.mark.parametrize("marker", [b"\xff\xdb", b"\xff\xd9"])
def test_padding_in_a_jpeg_is_no_damage(marker):
    assert difference(saved(picture(), "JPEG").replace(marker, bytes(40) + marker, 1)) < 2
