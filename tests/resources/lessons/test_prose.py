"""Markdown, formulas and pictures in a lesson, and what is said of a mistake."""

import io

import pytest
from PIL import Image

from centroidlab.algorithms import InputError
from centroidlab.resources.lessons import answering
from centroidlab.resources.lessons.pages import open_page
from centroidlab.resources.lessons.prose import Formula, Prose
from centroidlab.resources.sources import open_source


def html(text, **figures):
    return Prose(text, figures).html(lambda insert: f"[{insert[0]}]").strip()


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5.",
        "$5 and $6",
        "From $5-$6, or $5/$6",
        "5$ and 6$",
        "US$5 or CA$ 6",
        "price ($) against tax ($)",
        "2*3*4 and x**2 + y**2, a * b * c",
        "petal_length and petal_width, x[i](t)",
        "<b>bold</b> <img src=x> &amp; <https://example.org>",
        "[1]: Lloyd",
        r"C:\data\iris.csv",
    ],
)
def test_plain_text_reads_as_it_was_typed(text):
    prose = Prose(text)
    assert (prose.words(), prose.inserts) == (text, [])
    assert html(text).count("<") == 2


def test_indented_and_wrapped_lines_are_paragraphs():
    assert html("    One\n    line.\n\n    Two.") == "<p>One line.</p>\n<p>Two.</p>"


def test_figures_are_text_outside_a_formula_and_latex_inside():
    text = r"**{row}** costs ${k}-${k}: $\frac{a}{k}$"
    assert Prose(text).figure_names == ["row", "k", "k"]
    assert html(text, row="*<i>$x$*", k="3") == (
        r"<p><strong>*&lt;i&gt;$x$*</strong> costs $3-$3: [\frac{a}{k}]</p>"
    )


def test_formulas_are_found_wherever_prose_can_be_but_not_in_code():
    text = (
        "- $a_i$ and $b_i$\n\n$$\nc\n- d\n$$\n\n| $|e|$ |\n|-|\n\n`$f$` \\$g$ 「**重心**は$k$個」"
    )
    inline = [Formula(latex, True) for latex in ("a_i", "b_i", "|e|", "k")]
    assert Prose(text).inserts == [*inline[:2], Formula("c - d", False), *inline[2:]]
    assert "<strong>重心</strong>" in html(text)


def test_a_link_is_written_out():
    assert html("[TOML](https://toml.io)") == "<p>TOML (https://toml.io)</p>"


@pytest.fixture
def second_page(tmp_path):
    (folder := tmp_path / "talk").mkdir()
    Image.new("RGBA", (3200, 8)).save(folder / "図 1.png")
    Image.new("RGB", (4, 4)).save(tmp_path / "private.png")
    (folder / "link.png").symlink_to(tmp_path / "private.png")
    (folder / "words.png").write_text("not a picture")

    def second_page(lines):
        page = '[[page]]\ntitle = "T"\n'
        text = "" if "text =" in lines else 'text = ""\n'
        whole = f'title = "L"\ndata = "iris"\n{page}text = ""\n{page}{text}{lines}\n'
        (folder / "my.lesson").write_text(whole, encoding="utf-8")
        return open_page(open_source(folder / "my.lesson").lesson.lesson, 1, {})

    return second_page


def test_a_picture_is_read_from_the_folder_shrunk_and_put_on_white(second_page):
    pictures = second_page("text = '![a](<図 1.png>)'").lesson.pictures
    image = Image.open(io.BytesIO(pictures["図 1.png"]))
    assert (image.size, image.getpixel((0, 0))) == ((1600, 4), (255, 255, 255))


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("text = '![a](gone.png)'", "`text`: There is no picture “gone.png”"),
        ("then = '![a](../private.png)'", "`then`: .* leads outside"),
        ("then = '![a](link.png)'", "`then`: .* leads outside"),
        ("then = '![a](words.png)'", "`then`: .* not a picture"),
        ("question = '![a](https://example.org/a.png)'", "`question`: .* nothing from the network"),
        (r"text = '$\frac{a}$'", "`text`: The formula .* missing"),
        (r"text = '$\frac{a}{b$'", "`text`: .* braces do not pair up"),
        (r"text = '$$\sigam^2$$'", r"`text`: .* no command \\sigam"),
        (r"text = '$\text{重心}$'", "`text`: .* Japanese"),
        (r'text = "$\theta$"', "`text`: .* between '''"),
        (r'text = "$\mu$"', "`text`: Line 8 is not valid TOML.* between '''"),
        pytest.param(f"text = '{'$x$ ' * 201}'", "`text`: .* up to 200", id="many"),
        pytest.param(f"text = '{'*x* ' * 501}'", "`text`: .* up to 500", id="parts"),
        pytest.param(f"text = '{'w' * 1001}'", "`text`: .* 1,000 letters", id="word"),
        ("stop = []", "Unknown key “stop”.* stops"),
        ('stops = "end"', "`stops`: It needs a list in square brackets, but has text"),
        ('stops = ["asign 1"]', "`stops`: Unknown moment “asign 1”"),
        ('at = "end"\nstops = [1]', "`stops`: “1” comes before"),
        ('at = "middle"', "`at`: Unknown moment"),
        ("at = -1", "`at`: Its value cannot be used"),
        ('ask = "essay"', "`ask`: Unknown value “essay”.* number"),
        ('ask = "trend"\nreveal = "later"', "`reveal`: Unknown moment"),
        ('ask = "number"', "`answer`: It needs a number"),
        ('ask = "number"\nanswer = "{end.objektive}"', "`answer`: Unknown figure"),
        ('ask = "number"\nanswer = nan', "`answer`: It needs a number"),
        ('ask = "cluster"\nrow = "nobody"', "`row`"),
        ('then = "{b.end.accuracy}"', "`then`: Unknown run “b”"),
        ("view = { trails = 3 }", "`view.trails`: It needs true or false"),
        ("view = { k_max = 1 }", "`view`: k_max must be"),
        ("others = [{ k = 0 }]", "`others`: k must be"),
        ("edits = [{ position = 1, centres = [[1.0]], ids = [0, 0] }]", "`edits`"),
    ],
)
def test_a_mistake_is_named_by_its_page_and_key(second_page, lines, said):
    with pytest.raises(InputError, match=f"my.lesson.*[Pp]age 2[,:] {said}"):
        second_page(lines)


@pytest.mark.parametrize(
    ("answer", "typed", "is_right"),
    [
        ("answer = 150", "151", False),
        ("answer = 150\nwithin = 1", "151", True),
        ("answer = 0.3\nwithin = 0.1", "0.4", True),
        ('answer = "1/3"', "0.33", True),
        ('answer = "1/3"', "0.3", False),
        ('answer = "{rows}"', "149", False),
        ('answer = "{end.objective}"', "78.9", True),  # From the class means, it ends at 78.86.
        ('answer = "{end.objective}"', "80", False),
        ('answer = "{end.objective}"\nwithin = 0.0001', "78.8557", True),
        *(('answer = "{end.accuracy}"', typed, True) for typed in ("88.7", "89%", "133/150")),
        ('answer = "{end.accuracy}"', "88", False),
    ],
)
def test_how_near_a_number_has_to_be(second_page, answer, typed, is_right):
    page = second_page(f'run = {{ start = "class-means" }}\nask = "number"\n{answer}')
    assert answering.is_right(page.lesson.question, typed) == is_right


def test_a_number_is_revealed_at_the_moment_of_its_figure(second_page):
    for answer, position in [("{then.objective}", 1), ("{update 2.objective}", 4), ("2.5", 0)]:
        assert second_page(f'ask = "number"\nanswer = "{answer}"').open_question.reveal == position
