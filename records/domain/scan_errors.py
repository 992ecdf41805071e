"""How a scan is turned down, in any format."""

MAX_PIXELS = 120_000_000  # an A2 opening at 550 dpi


class ScanError(ValueError):
    """A scan cannot be used. The message gives the cause; the caller knows the name."""


def check_pixels(width: int, height: int) -> None:
    if min(width, height) < 1:
        raise ScanError("the image is damaged: it has no size")
    if width * height > MAX_PIXELS:
        raise ScanError(f"{width:,} x {height:,} pixels is over the limit of {MAX_PIXELS:,} pixels")
