"""The widget for each kind of content. A new kind is one file, and one line here."""

from typing import Any

from centroidlab.algorithms.core.cards import Content, Dendrogram, Dial, Formulas, Graph, Grid
from centroidlab.gui.views.cards.base import CardView
from centroidlab.gui.views.cards.dendrogram import DendrogramView
from centroidlab.gui.views.cards.dial import DialView
from centroidlab.gui.views.cards.formulas import FormulasView
from centroidlab.gui.views.cards.graph import GraphView
from centroidlab.gui.views.cards.grid import GridView

KINDS: dict[type[Content], type[CardView[Any]]] = {
    Grid: GridView,
    Graph: GraphView,
    Formulas: FormulasView,
    Dial: DialView,
    Dendrogram: DendrogramView,
}
