"""Arrays, image sets and photos."""

import gzip
import shutil
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageCms, features

from centroidlab.algorithms import InputError, Run
from centroidlab.resources.reading import Pasted, ReadOptions, preview, read
from centroidlab.resources.reading.images.photo import reduced_picture

IMAGES = np.zeros((6, 28, 28), dtype=np.uint8)
IMAGES[:, 4:-4, 4:-4] = np.random.default_rng(0).integers(0, 256, (6, 20, 20))
LABELS = np.array([0, 0, 0, 1, 1, 2], dtype=np.uint8)


def assert_is_the_set(dataset):
    data = Run(dataset).data
    assert (data.image_shape, data.x.dtype) == ((28, 28), np.uint8)
    assert_array_equal(data.x, IMAGES.reshape(6, -1))
    assert_array_equal(data.truth, LABELS)


def idx(array):
    return struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape) + array.tobytes()


@pytest.mark.parametrize("opened", [0, 1])
def test_either_idx_file_brings_the_other(tmp_path, opened):
    paths = [tmp_path / "t-images-idx3-ubyte.gz", tmp_path / "t-labels.idx1-ubyte"]
    paths[0].write_bytes(gzip.compress(idx(IMAGES)))
    paths[1].write_bytes(idx(LABELS))
    assert_is_the_set(read(paths[opened]))
    paths[1].write_bytes(idx(LABELS[:5]))
    with pytest.raises(InputError, match=r"6 images.*5 labels"):
        read(paths[opened])


@pytest.mark.parametrize(
    "images", [IMAGES, 255 - IMAGES, IMAGES[..., None], np.asfortranarray(IMAGES, dtype=">f4")]
)
def test_an_npz_gives_its_largest_array_with_its_labels(tmp_path, images):
    path = tmp_path / "set.npz"
    np.savez_compressed(path, x_test=images[:2], y_test=LABELS[:2], x_train=images, y_train=LABELS)
    assert_is_the_set(read(path))
    assert len(read(path, ReadOptions(sheet="x_test")).values) == 2


def test_pixels_out_of_range_are_rescaled(tmp_path):
    np.save(tmp_path / "set.npy", IMAGES / 127.5 - 1)
    dataset = read(tmp_path / "set.npy")
    assert_allclose(dataset.values, IMAGES.reshape(6, -1) / 255, atol=1e-12)
    assert [notice.code for notice in dataset.notices] == ["rescaled"]


def test_a_plain_array_is_a_table(tmp_path):
    path = tmp_path / "rows.npy"
    np.save(path, np.array([[1.5, 7, 0], [np.nan, 8, 1]], dtype=np.float32))
    dataset = read(path, ReadOptions(roles=(("1", "name"), ("2", "label"))))
    assert (dataset.clustered, dataset.row_names, dataset.label) == (("x0",), "x1", "x2")
    assert preview(path).rows == (("1.5", "7", "0"), ("", "8", "1"))


def test_an_array_of_records_keeps_its_names(tmp_path):
    np.save(tmp_path / "r.npy", np.array([(1.5, "x"), (2, "y")], [("a", "f8"), ("class", "U1")]))
    dataset = read(tmp_path / "r.npy")
    assert (dataset.values.tolist(), dataset.columns, dataset.label) == (
        [[1.5], [2]],
        ("a",),
        "class",
    )


@pytest.mark.parametrize("has_names", [False, True])
def test_a_table_of_784_pixels_is_an_image_set(has_names):
    rows = np.column_stack([LABELS, IMAGES.reshape(6, -1)]).tolist()
    names = [["label", *(f"pixel{i}" for i in range(784))]] if has_names else []
    assert_is_the_set(read(Pasted("\n".join(",".join(map(str, row)) for row in names + rows))))


def test_a_folders_subfolders_are_its_classes(tmp_path):
    for number, (image, label) in enumerate(zip(IMAGES, LABELS, strict=True), 8):
        (tmp_path / str(label)).mkdir(exist_ok=True)
        Image.fromarray(255 - image).save(tmp_path / str(label) / f"{number}.PNG")
    (tmp_path / "0" / "._8.png").write_text("a resource fork")
    (tmp_path / "notes.txt").write_text("no image")
    dataset = read(tmp_path)
    assert_is_the_set(dataset)
    assert [notice.code for notice in dataset.notices] == [
        "folder-classes",
        "skipped-files",
        "inverted",
    ]

    Image.new("RGB", (300, 200), "red").save(tmp_path / "2" / "large.jpg")
    assert read(tmp_path).values.shape == (7, 784)
    (tmp_path / "2" / "large.jpg").write_text("broken")
    with pytest.raises(InputError, match=r"2/large\.jpg"):
        read(tmp_path)


@pytest.mark.parametrize(
    "form", ["set/{split}/{label}", "{label}/images", "{split}/{label}/img", "{label}/{split}_set"]
)
@pytest.mark.parametrize("is_zipped", [False, True])
def test_the_classes_come_from_the_level_that_names_them(tmp_path, form, is_zipped):
    for number, (image, label) in enumerate(zip(IMAGES, LABELS, strict=True)):
        folder = tmp_path / "all" / form.format(split="train" if number else "test", label=label)
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / f"{number}.png")
    shutil.make_archive(tmp_path / "all", "zip", tmp_path, "all")
    assert_is_the_set(read(tmp_path / ("all.zip" if is_zipped else "all")))


@pytest.mark.parametrize(("size", "shape"), [((6000, 2), (1, 128)), ((1, 300), (128, 1))])
def test_a_thin_strip_keeps_a_line_of_pixels(tmp_path, size, shape):
    Image.new("L", size, 40).save(tmp_path / "strip.png")
    dataset = read(tmp_path)
    assert (dataset.image_shape, dataset.values.tolist()) == (shape, [[40] * 128])


def test_a_class_may_be_called_train_and_test_images_may_have_no_class(tmp_path):
    for folder in ("set/test", "set/train/bus", "set/train/car", "set/train/train"):
        (tmp_path / folder).mkdir(parents=True)
        Image.fromarray(IMAGES[0]).save(tmp_path / folder / "0.png")
    classes = read(tmp_path).texts["class"]
    assert [classes.at(row) for row in range(4)] == ["", "bus", "car", "train"]


@pytest.mark.parametrize("transparency", [{}, {"transparency": 1}])
def test_a_palette_follows_its_colour_profile(tmp_path, transparency):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    image = Image.new("P", (2, 2), (255, 0, 0))
    image.save(tmp_path / "p.png", icc_profile=swapped, bits=8, **transparency)
    assert read(tmp_path / "p.png").values.tolist() == [[0, 0, 255]]


@pytest.mark.parametrize(
    ("mode", "stored", "suffix", "colour"),
    [
        ("1", 1, "png", [255, 255, 255]),
        ("L", 77, "png", [77, 77, 77]),
        ("LA", (77, 128), "png", [77, 77, 77]),
        ("I;16", 77 * 257, "png", [77, 77, 77]),
        ("F", 0.2, "tif", [51, 51, 51]),
        ("P", (10, 20, 30), "gif", [10, 20, 30]),
        ("CMYK", (255, 0, 0, 0), "tif", [0, 255, 255]),
        ("CMYK", (255, 0, 0, 0), "jpg", [0, 255, 255]),
    ],
)
def test_every_kind_of_picture_gives_its_colour(tmp_path, mode, stored, suffix, colour):
    Image.new(mode, (3, 2), stored).save(path := tmp_path / f"p.{suffix}")
    dataset = read(path)
    assert (dataset.values.tolist(), dataset.weights.tolist()) == ([colour], [6])


@pytest.mark.parametrize("kind", ["webp", "avif"])
def test_webp_and_avif_keep_colour_and_transparency_under_any_name(tmp_path, kind):
    if kind not in features.get_supported_modules():
        pytest.skip(f"This Pillow has no {kind}")
    image = Image.new("RGBA", (16, 16), (200, 100, 50, 255))
    image.paste((200, 100, 50, 0), (0, 0, 16, 4))
    image.save(tmp_path / "download", kind, quality=100, lossless=True)
    dataset = read(tmp_path / "download")
    assert dataset.weights.sum() == 16 * 12
    assert_allclose(np.average(dataset.values, 0, dataset.weights), [200, 100, 50], atol=2)


def test_every_pixel_counts_and_comes_back(tmp_path):
    pixels = np.random.default_rng(0).choice(np.uint8([0, 9, 255]), (600, 500, 4))
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(pixels).save(tmp_path / "p.png", icc_profile=profile, compress_level=0)
    dataset, is_seen = read(tmp_path / "p.png"), pixels[..., 3] > 0
    assert_allclose(Run(dataset, k=1).finish().centres[0], pixels[is_seen, :3].mean(axis=0))
    assert_array_equal(reduced_picture(dataset.photo, dataset.values), pixels * is_seen[..., None])
