"""A picture file as a viewer would show it: upright, in sRGB, with 8 bits to a channel."""

import io
import logging
import struct
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.reading.refusals import decoding

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "AVIF")
_ERRORS = (
    *(OSError, EOFError, SyntaxError, ValueError, TypeError, LookupError),
    *(ArithmeticError, RuntimeError, struct.error),
)
"""What Pillow's decoders raise for a damaged file."""

Image.MAX_IMAGE_PIXELS = limits.PIXELS
# Pillow's warnings would only repeat what our refusal says.
logging.getLogger("PIL").addHandler(logging.NullHandler())


def picture(path: Path) -> tuple[Image.Image, bool]:
    """The picture, as L, RGB or RGBA, and whether the file holds further ones."""
    Image.init()
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        with decoding(*_ERRORS):
            try:
                image = Image.open(file, formats=[name for name in _FORMATS if name in Image.OPEN])
                if image.width * image.height > limits.PIXELS:
                    raise Image.DecompressionBombError
                has_more = image.format != "MPO" and getattr(image, "is_animated", False)
                image.load()
            except UnidentifiedImageError:
                raise InputError(N_("It is damaged, or not a picture of a known kind.")) from None
            except Image.DecompressionBombError:
                template = N_("It has more than the limit of {most:,} pixels.")
                raise InputError(template, most=limits.PIXELS) from None
            ImageOps.exif_transpose(image, in_place=True)
        return _in_srgb(image), has_more


def shrink(image: Image.Image, longest_side: int) -> Image.Image:
    """No side is longer than that, and none vanishes, as a thin strip's does in `thumbnail`."""
    scale = min(longest_side / max(image.size), 1)
    width, height = (max(round(side * scale), 1) for side in image.size)
    return image.resize((width, height), reducing_gap=2)


def _in_srgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _from_deep_grey(image)
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode == "L" else "RGB"
    with decoding(*_ERRORS):
        shown = image if image.mode == mode else image.convert(mode)
    with suppress(OSError, TypeError, ImageCms.PyCMSError):  # Viewers ignore a broken profile too.
        profile = ImageCms.ImageCmsProfile(io.BytesIO(image.info.get("icc_profile") or b""))
        if "sRGB" not in ImageCms.getProfileDescription(profile):
            # A palette's profile is that of its colours.
            source = (
                image
                if image.mode == "CMYK"
                else shown.convert("L" if "L" in image.mode else "RGB")
            )
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(source, profile, srgb, outputMode="RGB") or shown
            if mode == "RGBA":
                converted.putalpha(shown.getchannel("A"))
            return converted
    return shown


def _from_deep_grey(image: Image.Image) -> Image.Image:
    """Pillow's own conversion would clip 16-bit and floating-point greys, not scale them."""
    values = np.nan_to_num(np.asarray(image, dtype=np.float32))
    top = float(values.max())
    whites = (
        (1, 255, 65535) if image.mode == "F" else (255, 65535) if image.mode == "I" else (65535,)
    )
    white = next((white for white in whites if top <= white), top)
    grey = Image.fromarray((values.clip(0) * (255 / white)).round().astype(np.uint8))
    if "transparency" not in image.info:
        return grey
    alpha = Image.fromarray((values != image.info["transparency"]).astype(np.uint8) * 255)
    return Image.merge("RGBA", (grey, grey, grey, alpha))
