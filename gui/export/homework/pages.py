"""Lays out each student's sheet and its page of the key."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.cards import Moment
from centroidlab.algorithms.core.marks import Discs, Links
from centroidlab.gui.export.homework.grids import Grid, draw_card, draw_ruled_box
from centroidlab.gui.export.homework.paper import (
    BOTTOM,
    GAP,
    GREY,
    INK,
    LEFT,
    TITLE,
    WIDTH,
    Block,
    Paper,
    Style,
    font,
    height_of,
    width_of,
)
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.theme import LIGHT, theme, use_theme
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.homework.kind import Kind, Problem, Section, table
from centroidlab.resources.homework.output import key_csv, write_files
from centroidlab.resources.homework.variants import Homework, Variant
from centroidlab.resources.report.printable import marked

GIVEN, ANSWER = Style(12, 20, 34), Style(12, 20, 56)
BLANK = [Style(11, pitch) for pitch in range(30, 19, -2)]
"""Lines to write on are at least 5.3 mm apart."""
WORKING = [
    Style(size, pitch, 44, is_ruled=False) for size, pitch in ((12, 20), (10, 15), (10, 12.5))
]
SQUARE, STRIP, CARD = 300, 180, 140
"""The heights of a grid, of a number line and of a card."""
RIGHT = LEFT + WIDTH


class Solved(NamedTuple):
    """A variant, with all that its pages need and that takes time to work out."""

    variant: Variant
    frame: Frame
    working: list[Section]


def solved(homework: Homework) -> Iterator[Solved]:
    for variant in homework.variants():
        problem = variant.problem
        working = [  # Here, as a worksheet's lines are worked out each time that they are read.
            Section(title, [table("", each.header, [*each.lines()][1:]) for each in tables])
            for title, tables in homework.kind.working(problem)
        ]
        yield Solved(variant, _frame_of(homework.kind, problem), working)


def _frame_of(kind: Kind, problem: Problem) -> Frame:
    """Of the answer. Lines to the centroids show the clusters in black and white too."""
    end, run = kind.answer(problem), problem.run
    cards = run.method.cards(Moment(end.snapshot, run.steps, lambda at: run.at(at).snapshot))
    unused = tuple(card.name for card in cards if card.name != kind.card)
    shown = Experiment(problem.dataset, problem.settings).at(end.position)
    shown = shown.viewed(folded=unused, regions=False, links=not end.is_soft)
    frame = SceneBuilder().build(shown).main
    assert frame.points is not None
    # These marks show the last step alone, and would cover the points' names.
    marks = tuple(mark for mark in frame.points.marks if not isinstance(mark, Discs | Links))
    return replace(frame, points=replace(frame.points, marks=marks))


class Booklets:
    """Both PDFs. Like a `Film`, it is drawn on the GUI thread, and written on any."""

    def __init__(self, homework: Homework, folder: Path) -> None:
        self.path, self._homework, self._kind = folder, homework, homework.kind
        self.variants: list[Variant] = []
        self._title = _(self._kind.title)
        self._key_title = _("Key: {title}").format(title=self._title)
        self._sheets, self._key = Paper(self._title), Paper(self._key_title)
        self._blanks = [Section("", self._kind.blanks())]

    def add(self, item: Solved) -> Callable[[], None]:
        chosen = theme()
        use_theme(LIGHT)  # Paper is white, whatever the window is.
        try:
            self._draw_sheet(item.variant)
            self._draw_key(item)
        finally:
            use_theme(chosen)
        self.variants.append(item.variant)
        return lambda: None

    def end(self) -> Callable[[], None]:
        """Returns what writes the files."""
        pdfs = self._sheets.end(), self._key.end()
        return lambda: write_files(self.path, [*pdfs, key_csv(self._kind, self.variants)])

    def discard(self) -> None:
        self._sheets.end()
        self._key.end()

    def _head(self, paper: Paper, title: str, variant: Variant, has_name_line: bool) -> None:
        top, name = paper.y, marked(variant.name)
        paper.write(title, LEFT, top + 18, 19, bold=True)
        if not self._homework.is_named:
            name = _("Variant {number}").format(number=name)
        room = WIDTH - width_of(title, 19, True) - 2 * GAP
        size = next((size for size in (16, 14, 12) if width_of(name, size, True) < room), 9)
        if width_of(name, size, True) < room:
            paper.write(name, RIGHT, top + 18, size, bold=True, anchor=1)
        else:
            paper.painter.setFont(font(size, True))
            paper.painter.setPen(QColor(INK))
            flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            box = QRectF(RIGHT - room, 0, room, top + 24)
            paper.painter.drawText(box, flags | Qt.TextFlag.TextWrapAnywhere, name)
        paper.rule(LEFT, top + 28, WIDTH, width=1.2)
        paper.y += 40
        if has_name_line:
            paper.write(_("Student's name"), LEFT, paper.y + 14, 12, colour=GREY)
            paper.rule(LEFT + width_of(_("Student's name"), 12) + 8, paper.y + 16, 270, GREY, 0.6)
            paper.y += 30

    def _opening(self, paper: Paper, variant: Variant, fill: Callable[[float], None]) -> Grid:
        """`fill` sets what goes beside a square grid, or over a number line, in a given width."""
        if variant.problem.points.shape[1] == 2:
            box = QRectF(RIGHT - SQUARE, paper.y, SQUARE, SQUARE)
            fill(WIDTH - SQUARE - 1.5 * GAP)
        else:
            fill(WIDTH)
            box = QRectF(LEFT - 16, paper.y, WIDTH + 24, STRIP)
        paper.y = max(paper.y, box.bottom() + GAP)
        return Grid(paper, box, self._kind.top)

    def _draw_sheet(self, variant: Variant) -> None:
        paper, kind, problem = self._sheets, self._kind, variant.problem
        paper.begin(partial(self._head, paper, self._title, variant, not self._homework.is_named))

        def fill(width: float) -> None:
            for text in kind.task(problem):
                paper.paragraph(text, width)
            paper.y += 4
            paper.flow([Block.of(each, GIVEN, width) for each in kind.given(problem)], width)

        self._opening(paper, variant, fill).draw_problem(problem)
        room = BOTTOM - paper.y - (CARD + TITLE) * bool(kind.card)
        least = 56 if kind.card else WIDTH  # Many small tables, or a few as wide as the page.
        _flow_fitted(paper, self._blanks, [each._replace(least=least) for each in BLANK], room)
        if kind.card:
            paper.make_room(CARD)
        if BOTTOM - paper.y > CARD / 2:
            paper.title(_(kind.card_title))
            draw_ruled_box(paper, QRectF(LEFT, paper.y, WIDTH, BOTTOM - paper.y))

    def _draw_key(self, item: Solved) -> None:
        paper, kind, (variant, frame, working) = self._key, self._kind, item

        def head() -> None:
            self._head(paper, self._key_title, variant, False)
            paper.write(self._homework.flags, LEFT, BOTTOM + 20, 9, colour=GREY)

        def fill(width: float) -> None:
            results = [Block.of(each, ANSWER, width) for each in kind.results(variant.problem)]
            paper.flow(results, width, _("Final answer"))
            given = [Block.of(each, GIVEN, width) for each in kind.given(variant.problem)]
            paper.flow(given, width, _("Given"))

        paper.begin(head)
        self._opening(paper, variant, fill).draw_answer(frame)
        for card, content in frame.cards:
            if content is not None:
                paper.title(card.title)
                draw_card(paper, QRectF(LEFT, paper.y, WIDTH, CARD), frame, content)
                paper.y += CARD + GAP / 2
        _flow_fitted(paper, working, WORKING, BOTTOM - paper.y)


def save_homework(homework: Homework, folder: Path) -> list[Variant]:
    """All on this thread, for the command line."""
    booklets = Booklets(homework, folder)
    try:
        for item in solved(homework):
            booklets.add(item)
        booklets.end()()
    finally:
        booklets.discard()
    return booklets.variants


def _flow_fitted(paper: Paper, sections: list[Section], styles: list[Style], room: float) -> None:
    """In the first of the styles that needs no further page, or else in the middle one."""
    for style in [*styles, styles[len(styles) // 2]]:
        parts = [([Block.of(each, style) for each in tables], title) for title, tables in sections]
        if sum(height_of(*part) for part in parts) - GAP <= room:
            break
    for blocks, title in parts:
        paper.flow(blocks, title=title)
