"""A lesson's prose: Markdown with formulas, figures and pictures, made into HTML.

Formulas and figures are lifted out before the Markdown is read and put back afterwards, so that
neither the `_` in a formula nor the `*` in a row's name is taken for Markdown.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, NamedTuple, cast
from urllib.parse import unquote

from centroidlab.resources.lessons.figures import FIGURE
from centroidlab.resources.report.printable import marked

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.renderer import RendererHTML
    from markdown_it.token import Token

_IN_PARAGRAPH = r"(?:\\.|[^$\\\n]|\n(?![ \t]*\n))"
_SPECIAL = re.compile(
    rf"""
    (?P<code>```.*?```|`[^`\n]+`)
    | (?P<escaped>\\[^\w\s])
    | \$\$(?P<display>{_IN_PARAGRAPH}+)\$\$
    # As in Pandoc, the dollars hug a formula and no digit follows. So “$5 and $6” is money.
    | (?<![A-Za-z0-9}}])\$(?![\s),.;/])(?P<inline>{_IN_PARAGRAPH}+)(?<![\s(])\$(?![0-9{{])
    | (?P<times>(?<=[A-Za-z0-9)}}])\*+(?=[A-Za-z0-9({{]))  # 2*3*4 is a product, not emphasis.
    | (?<!!)\[(?P<link>[^][\n]+)\]\((?=https?://)
    """,
    re.VERBOSE | re.DOTALL,
)
_OPEN, _CLOSE = "\ue000", "\ue001"
"""Private-use characters, around the number of a piece that was lifted out."""


class Formula(NamedTuple):
    latex: str
    is_inline: bool


class Picture(NamedTuple):
    file: str
    words: str


Insert = Formula | Picture
"""What the window and the web page each draw in their own way."""


class Prose:
    def __init__(self, text: str, figures: Mapping[str, str] | None = None) -> None:
        self.figure_names: list[str] = []
        self._figures = figures or {}
        self._lifted: list[str | Formula] = []
        text = _clean(text.replace("\r\n", "\n"))
        text = FIGURE.sub(self._lift_figure, _SPECIAL.sub(self._lift_special, text))
        self._blocks = _markdown().parse(text)
        for block in self._blocks:  # Qt drops a cell's rule and padding if it has a style.
            if style := block.attrs.pop("style", None):
                block.attrs["align"] = str(style).removeprefix("text-align:")

    @property
    def inserts(self) -> list[Insert]:
        pieces = (piece for block in self._blocks for piece in self._pieces(block.children or []))
        return [piece for piece in pieces if isinstance(piece, Insert)]

    def words(self) -> str:
        """As plain text, for a screen reader. A formula is its LaTeX."""
        blocks = (block for block in self._blocks if block.content)
        return "\n\n".join(self._plain(block.children or [block]).strip() for block in blocks)

    def html(self, draw: Callable[[Insert], str]) -> str:
        """Every tag in it is ours or `draw`'s: what the author typed stays text."""
        renderer, parts = cast("RendererHTML", _markdown().renderer), []
        for place, block in enumerate(self._blocks):
            if block.type == "fence":
                parts.append(f"<pre>{escape(self._plain([block]).rstrip())}</pre>")
            elif block.children is None:
                parts.append(renderer.renderToken(self._blocks, place, _markdown().options, {}))
            for token in block.children or []:
                inside = "".join(_html_of(piece, draw) for piece in self._pieces([token]))
                parts.append(_AROUND.get(token.type, "{}").format(inside))
        return _PUNCTUATED.sub(_tied, "".join(parts))

    def _lift(self, piece: str | Formula) -> str:
        self._lifted.append(piece)
        return f"{_OPEN}{len(self._lifted) - 1}{_CLOSE}"

    def _lift_special(self, match: re.Match[str]) -> str:
        if latex := match["display"] or match["inline"]:
            return self._lift(Formula(" ".join(latex.split()), bool(match["inline"])))
        if match["link"]:  # A lesson opens no address, so it is written out after its words.
            return f"{match['link']} ("
        if match["escaped"] == r"\{":
            return self._lift("{")
        return self._lift(match[0]) if match["times"] else match[0]

    def _lift_figure(self, match: re.Match[str]) -> str:
        self.figure_names.append(match[1])
        return self._lift(_clean(self._figures.get(match[1], match[0])))

    def _pieces(self, tokens: Sequence["Token"]) -> Iterator[str | Insert]:
        for token in tokens:
            if token.type == "image":
                yield Picture(unquote(str(token.attrs["src"])), self._plain(token.children or []))
            elif token.type in ("softbreak", "hardbreak"):
                yield " "
            else:
                for place, part in enumerate(re.split(f"{_OPEN}([0-9]+){_CLOSE}", token.content)):
                    yield self._lifted[int(part)] if place % 2 else part

    def _plain(self, tokens: Sequence["Token"]) -> str:
        return "".join(map(words_of, self._pieces(tokens)))


_AROUND = {
    "em_open": "<em>",
    "em_close": "</em>",
    "strong_open": "<strong>",
    "strong_close": "</strong>",
    "code_inline": "<code>{}</code>",
    "hardbreak": "<br>",
}


_PUNCTUATED = re.compile(f"([(（「]?){_OPEN}([^{_CLOSE}]*){_CLOSE}([-,.;:!?)、。）」]*)")


def _html_of(piece: str | Insert, draw: Callable[[Insert], str]) -> str:
    if isinstance(piece, str):
        return escape(piece).replace(" = ", "\xa0=\xa0")
    is_inline = isinstance(piece, Formula) and piece.is_inline
    return f"{_OPEN}{draw(piece)}{_CLOSE}" if is_inline else draw(piece)


def _tied(match: re.Match[str]) -> str:
    """A formula keeps its comma. Qt heeds the joiner, and a browser the span."""
    parts = [part for part in match.groups() if part]
    tied = "\N{WORD JOINER}".join(parts)
    return f'<span class="tied">{tied}</span>' if len(parts) > 1 else tied


def words_of(piece: str | Insert) -> str:
    if isinstance(piece, str):
        return piece
    return piece.latex if isinstance(piece, Formula) else piece.words


def _clean(text: str) -> str:
    return marked(re.sub(f"[{_OPEN}{_CLOSE}]", "\ufffd", text))


def as_markdown(plain: str) -> str:
    """Prose that reads just as this text does, with a paragraph for each of its lines."""
    text = "\n\n".join(filter(None, (" ".join(line.split()) for line in plain.splitlines())))
    text = re.sub(r"(?m)[\\`*_$\[{|]|^[-+#>~]", r"\\\g<0>", marked(text))
    return re.sub(r"(?m)^([0-9]+)([.)])(?= |$)", r"\1\\\2", text)


@cache
def _markdown() -> "MarkdownIt":
    """CommonMark and tables, less the rules that would swallow a piece of ordinary text."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    return markdown.disable(["autolink", "code", "entity", "lheading", "link", "reference"])
