"""The table of tabs: each one's title, and its page. The Run tab is the workspace's own."""

from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.tabs.board import BoardPage
from centroidlab.gui.tabs.choose_k import ChooseKPage
from centroidlab.gui.tabs.compare import ComparePage
from centroidlab.gui.tabs.methods import MethodsPage
from centroidlab.gui.tabs.page import Page
from centroidlab.gui.tabs.pairs import PairsPage
from centroidlab.gui.tabs.restarts import RestartsPage

TABS: dict[str, tuple[str, type[Page] | None]] = {
    "run": (N_("Run"), None),
    "compare": (N_("Compare"), ComparePage),
    "restarts": (N_("Restarts"), RestartsPage),
    "k": (N_("Choose k"), ChooseKPage),
    "pairs": (N_("Feature pairs"), PairsPage),
    "methods": (N_("Methods"), MethodsPage),
    "draw": (N_("Draw"), BoardPage),
}
