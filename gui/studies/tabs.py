"""The table of tabs: each one's title, and its page. The Run tab is the workspace's own."""

from centroidlab.algorithms.problems import N_
from centroidlab.gui.studies.board import BoardPage
from centroidlab.gui.studies.choose_k import ChooseKPage
from centroidlab.gui.studies.compare import ComparePage
from centroidlab.gui.studies.page import Page
from centroidlab.gui.studies.pairs import PairsPage
from centroidlab.gui.studies.restarts import RestartsPage

TABS: dict[str, tuple[str, type[Page] | None]] = {
    "run": (N_("Run"), None),
    "compare": (N_("Compare"), ComparePage),
    "restarts": (N_("Restarts"), RestartsPage),
    "k": (N_("Choose k"), ChooseKPage),
    "pairs": (N_("Feature pairs"), PairsPage),
    "draw": (N_("Draw"), BoardPage),
}
