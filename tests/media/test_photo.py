import hashlib
import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image
from PIL.ExifTags import IFD, Base

from reid_core.errors import BadFile
from reid_core.media import files
from reid_core.media.encode import to_jpeg, to_png
from reid_core.media.photo import open_photo, read_photo

pillow_heif.register_heif_opener()

SUFFIXES = {"JPEG": ".jpg", "PNG": ".png", "TIFF": ".tif", "WEBP": ".webp", "HEIF": ".heic"}
CORNERS = np.array([[(200, 30, 30), (30, 200, 30)], [(30, 30, 200), (220, 220, 220)]], np.uint8)
UPRIGHT = CORNERS.repeat(32, 0).repeat(48, 1)
STORED = {
    1: UPRIGHT,
    2: UPRIGHT[:, ::-1],
    3: UPRIGHT[::-1, ::-1],
    4: UPRIGHT[::-1],
    5: UPRIGHT.swapaxes(0, 1),
    6: np.rot90(UPRIGHT),
    7: UPRIGHT[::-1, ::-1].swapaxes(0, 1),
    8: np.rot90(UPRIGHT, -1),
}


def saved(image, file_format, **options):
    stream = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(stream, file_format, **options)
    return stream.getvalue()


def exif_bytes(tags):
    exif = Image.Exif()
    exif.update(tags)
    return exif.tobytes()


def raw_png(width, height, depth, colour_type, rows=b"", late_exif=b""):
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), *([b"eXIf" + late_exif] if late_exif else []), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize(
    ("file_format", "options"), [*((name, {}) for name in SUFFIXES), ("TIFF", {"compression": "tiff_lzw"})]
)
def test_every_orientation_comes_upright(file_format, options, orientation):
    data = saved(STORED[orientation], file_format, exif=exif_bytes({Base.Orientation: orientation}), **options)
    photo = open_photo(data, "misnamed.jpeg")
    assert (photo.width, photo.height, photo.suffix) == (96, 64, SUFFIXES[file_format])
    np.testing.assert_allclose(photo.pixels()[16::32, 24::48], CORNERS, atol=8)
    np.testing.assert_allclose(photo.pixels(48)[8::16, 12::24], CORNERS, atol=8)


def test_png_orientation_may_follow_the_pixels():
    photo = open_photo(raw_png(16, 8, 8, 0, bytes(17 * 8), exif_bytes({Base.Orientation: 6})[6:]), "a.png")
    assert (photo.width, photo.height, photo.pixels().shape) == (8, 16, (16, 8, 3))


def plain(mode, colour, file_format, **options):
    return saved(Image.new(mode, (16, 16), colour), file_format, **options)


COLOURS = {
    "grey": (plain("L", 70, "JPEG"), (70, 70, 70)),
    "bilevel": (plain("1", 1, "TIFF"), (255, 255, 255)),
    "palette": (plain("P", (10, 20, 30), "PNG"), (10, 20, 30)),
    "clear palette": (plain("P", (10, 20, 30), "PNG", transparency=0), (128, 128, 128)),
    "cmyk jpeg": (plain("CMYK", (255, 0, 55, 0), "JPEG"), (0, 255, 200)),
    "cmyk tiff": (plain("CMYK", (255, 0, 55, 0), "TIFF"), (0, 255, 200)),
    "16-bit grey png": (plain("I;16", 257 * 100, "PNG"), (100, 100, 100)),
    "16-bit big-endian tiff": (plain("I;16B", 0x6400, "TIFF"), (100, 100, 100)),
    "16-bit rgb": (raw_png(8, 8, 16, 2, (b"\0" + b"\x10\x80\x64\x00\xff\xff" * 8) * 8), (16, 100, 255)),
    "float": (saved(np.eye(8, dtype=np.float32) / 2, "TIFF"), (255, 255, 255)),
    "clear": (plain("RGBA", (255, 0, 0, 0), "WEBP"), (128, 128, 128)),
    "half clear": (plain("LA", (0, 128), "PNG"), (64, 64, 64)),
    "mpo": (plain("RGB", (70, 70, 70), "MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))]), (70, 70, 70)),
}


@pytest.mark.parametrize("case", COLOURS)
def test_colour_modes(case):
    data, expected = COLOURS[case]
    pixels = open_photo(data, "a").pixels()
    assert (pixels.dtype, tuple(pixels[4, 4])) == (np.uint8, expected)


@pytest.mark.parametrize(("long_side", "shape"), [(None, (301, 403)), (999, (301, 403)), (50, (37, 50)), (1, (1, 1))])
def test_shrinks_but_never_enlarges(long_side, shape):
    assert open_photo(saved(Image.new("RGB", (403, 301)), "JPEG"), "a").pixels(long_side).shape == (*shape, 3)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG"])
def test_fine_stripes_shrink_to_grey(file_format):
    stripes = np.tile(np.array([0, 255], np.uint8), (200, 100))
    np.testing.assert_allclose(open_photo(saved(stripes, file_format), "a").pixels(33)[2:-2, 2:-2], 127, atol=4)


@pytest.mark.parametrize("file_format", SUFFIXES)
@pytest.mark.parametrize(
    ("stamp", "gps", "taken", "location"),
    [
        ("2020:05:01 10:20:30", ("S", (1, 30, 0), "E", (36, 15, 0)), "2020-05-01T10:20:30", (-1.5, 36.25)),
        ("0000:00:00 00:00:00", ("N", (0, 0, 0), "E", (0, 0, 0)), None, None),
        ("junk", ("N", (95, 0, 0), "W", (1, 0, 0)), None, None),
    ],
)
def test_time_and_place(file_format, stamp, gps, taken, location):
    times = {Base.DateTimeOriginal: stamp, Base.OffsetTimeOriginal: "+03:00"}
    tags = {IFD.Exif: times, IFD.GPSInfo: dict(enumerate(gps, 1))}
    photo = open_photo(saved(UPRIGHT, file_format, exif=exif_bytes(tags)), "a")
    assert (photo.taken, photo.location) == (taken, location)


def test_broken_exif_does_not_lose_the_photo():
    assert open_photo(saved(UPRIGHT, "JPEG", exif=b"Exif\0\0junkjunk"), "a").pixels().shape == (64, 96, 3)


REFUSED = {
    "empty.jpg": (b"", "is empty"),
    "text.jpg": (b"hello", "not a JPEG"),
    "bitmap.jpg": (saved(UPRIGHT, "BMP"), "not a JPEG"),
    "raw.NEF": (saved(UPRIGHT, "TIFF"), "NEF images are not supported"),
    "dot.png": (raw_png(1, 1, 8, 0), "too small"),
    "huge.png": (raw_png(20_000, 10_001, 8, 0), "200 megapixels"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused_from_the_header(name):
    data, cause = REFUSED[name]
    with pytest.raises(BadFile, match=f"{name}: .*{cause}"):
        open_photo(data, name)


@pytest.mark.filterwarnings("error")
def test_the_largest_photo_opens_without_decoding():
    assert open_photo(raw_png(20_000, 10_000, 8, 0), "a.png").width == 20_000


@pytest.mark.parametrize("long_side", [None, 16])
@pytest.mark.parametrize("file_format", SUFFIXES)
def test_truncated(file_format, long_side):
    data = saved(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8), file_format)
    with pytest.raises(BadFile, match="cut: the file is truncated"):
        open_photo(data[: len(data) * 3 // 4], "cut").pixels(long_side)


def test_reading_from_disk(tmp_path, monkeypatch):
    (path := tmp_path / "a.png").write_bytes(data := to_png(UPRIGHT))
    assert (read_photo(path).name, read_photo(path).digest) == ("a.png", hashlib.sha256(data).hexdigest())
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    for bad, cause in [(path, "the limit"), (tmp_path, "a folder"), (tmp_path / "b.png", "no such file")]:
        with pytest.raises(BadFile, match=f"given: .*{cause}"):
            read_photo(bad, "given")


def test_encoding():
    mask = np.eye(8, dtype=bool)
    np.testing.assert_array_equal(Image.open(io.BytesIO(to_png(mask))), mask * 255)
    np.testing.assert_array_equal(Image.open(io.BytesIO(to_png(UPRIGHT[::-1]))), UPRIGHT[::-1])
    np.testing.assert_array_equal(Image.open(io.BytesIO(to_jpeg(np.full((8, 8), 70, np.uint8)))), 70)
