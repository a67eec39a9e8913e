"""What is written under the tiles, and over their members."""

import re
from typing import NamedTuple

from PySide6.QtGui import QFont, QFontMetricsF

from centroidlab.algorithms.base.language import _
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.theme import theme
from centroidlab.gui.views.tile_layout import CAPTION, TileLayout
from centroidlab.resources.report.printable import marked


class CaptionLine(NamedTuple):
    texts: list[str]
    """One for each cluster."""
    font: QFont


def captions(frame: Frame, layout: TileLayout) -> list[CaptionLine]:
    """Each tile's name over its size and weight; or, where there is little room, one short line."""
    state, blank = frame.state, [""] * len(frame.numbers)
    sizes = blank if state.sizes is None else [f"{size:,}" for size in state.sizes]
    if layout.caption < CAPTION:
        pairs = zip(frame.numbers, sizes, strict=True)
        return [_fitted([f"{n}: {size}" if size else str(n) for n, size in pairs], layout, 11)]
    names = [_("Cluster {number}").format(number=number) for number in frame.numbers]
    extras = blank if state.weights is None else [f"π {weight:.2f}" for weight in state.weights]
    if (rows := frame.method.centre_rows(state.snapshot)) is not None:
        extras = [f"#{marked(frame.data.row_name(row)[:12])}" for row in rows.tolist()]
    details = [" · ".join(filter(None, parts)) for parts in zip(sizes, extras, strict=True)]
    return [_fitted(names, layout, 12, bold=True), _fitted(details, layout, 12)]


def _fitted(texts: list[str], layout: TileLayout, size: float, bold: bool = False) -> CaptionLine:
    """All shrink alike, until the longest keeps clear of its neighbours in any language."""
    look = theme()
    metrics = QFontMetricsF(look.fixed_font(size, bold))
    width = metrics.horizontalAdvance(re.sub(r"\d", "0", max(texts, key=len, default="")))
    size *= min(1, 0.94 * layout.cell_width / max(width, 1))
    return CaptionLine(texts, look.fixed_font(max(int(size), 1), bold))


def class_tag(frame: Frame, cluster: int, is_short: bool = False) -> str:
    """The class that a tile stands for. A bare number could be taken for the cluster's."""
    assert frame.scores is not None
    name: str = frame.data.classes[frame.scores.stands_for[cluster]]
    if not name.isdigit():
        return name
    if is_short:
        return f"“{name}”"
    return (_("digit {name}") if frame.data.label == "digit" else _("class {name}")).format(
        name=name
    )


def tile_summary(frame: Frame, cluster: int) -> str:
    """What hovering over a tile shows."""
    state, lines = frame.state, [_("Cluster {number}").format(number=frame.numbers[cluster])]
    if state.sizes is not None:
        lines.append(f"{_('Members')}: {state.sizes[cluster]:,}")
    if frame.scores is not None and frame.scores.members[cluster]:
        lines.append(_("Its tag: {name}").format(name=class_tag(frame, cluster)))
    if state.weights is not None:
        lines.append(_("Weight π: {weight:.3g}").format(weight=state.weights[cluster]))
    return "\n".join(lines)


def member_notes(frame: Frame, groups: int) -> list[str]:
    assert frame.members is not None
    kind = frame.members.kind
    if frame.state.tally is None and kind != "generated":
        return [_("No members yet: take a step.")]
    names = {
        "typical": _("Most typical members"),
        "odd": _("Least typical members"),
        "random": _("Members at random"),
        "generated": _("New images, drawn at random from each cluster"),
        "cell": _("The members in the chosen cell of the table"),
    }
    notes = [names["typical"], names["odd"]][:groups] if kind == "both" else [names[kind]]
    if frame.marked is not None:
        notes[-1] += _("; a red frame marks where the runs disagree")
    elif frame.scores is not None and kind != "generated":
        notes[-1] += _("; red gives a true class that differs from the tile's tag")
    return notes
