"""The window's contents: settings left, picture in the middle, meaning right, transport below."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QSplitter, QStackedLayout, QTabBar, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.studies.runs import applies
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.editing import Editing
from centroidlab.gui.control.player import Player
from centroidlab.gui.control.worker import Worker
from centroidlab.gui.panels.caption import Caption
from centroidlab.gui.panels.cards import WIDTH, Cards
from centroidlab.gui.panels.sidebar import Sidebar
from centroidlab.gui.panels.toast import Toast
from centroidlab.gui.panels.toolbar import Toolbar
from centroidlab.gui.panels.transport import ActionButton, Transport
from centroidlab.gui.scene.builder import picture_choices
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.scene.toggles import TOGGLES
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Choice, MenuButton, column, panel, row
from centroidlab.gui.tabs.page import Page
from centroidlab.gui.tabs.tabs import TABS
from centroidlab.gui.views.stage import Stage

if TYPE_CHECKING:
    from centroidlab.gui.panels.lesson import LessonPanel
    from centroidlab.gui.panels.wall import Wall

LEAST_MIDDLE = 640
PICTURES = {
    "scatter": N_("Scatter plot"),
    "matrix": N_("Scatter matrix"),
    "tiles": N_("Tiles"),
    "photo": N_("Photo"),
}


class Workspace(QWidget):
    def __init__(
        self,
        controller: Controller,
        player: Player,
        editing: Editing,
        actions: Mapping[str, QAction],
    ) -> None:
        super().__init__()
        self._controller, self._player = controller, player
        self._scene: Scene | None = None
        self._is_presenting = False
        self.pages: dict[str, Page] = {}
        self._gestures = editing.gestures
        self.sidebar, self._caption = Sidebar(controller), Caption()
        self.cards = Cards(controller, editing.gestures)
        self.stage = Stage(editing.gestures)
        self.stage.setObjectName("stage")
        self.stage.setAccessibleName(_("The picture"))
        self._toolbar = Toolbar(controller, [actions[name] for name in TOGGLES])
        self.transport = Transport(controller, player, actions)
        self._actions = actions
        self._wall: Wall | None = None
        self._steps: QWidget | None = None
        self._lesson: LessonPanel | None = None

        self._tabs = QTabBar()
        self._tabs.setObjectName("tabs")
        self._tabs.setAccessibleName(_("Tabs"))
        self._tabs.setExpanding(False)
        self._tabs.setUsesScrollButtons(False)
        for title, _page in TABS.values():
            self._tabs.addTab(_(title))
        self._tabs.currentChanged.connect(self._choose_tab)
        self._picture = Choice(_("Picture"), "picture", self._choose_picture)
        self._picture.setMinimumContentsLength(14)
        self._picture.setMinimumWidth(110)  # Beside a lesson, six tabs leave no more.
        self._picture.setMaximumWidth(146)
        self._show = MenuButton(_("Show"), "show", QMenu())
        self._show.choices.addActions([actions[name] for name in TOGGLES])
        self._tab_row = panel(row(self._tabs, None, self._picture, self._show))
        self._stack = QStackedLayout()
        self._stack.addWidget(self.stage)
        self._inside = column(self._toolbar, self._stack, spacing=8, margin=(12, 9))
        self._card = panel(self._inside, "card")
        self._middle = column(self._tab_row, self._card, self._caption, spacing=7)
        self._middle.setStretchFactor(self._card, 1)

        self._splitter = splitter = QSplitter(Qt.Orientation.Horizontal)
        splitter.setChildrenCollapsible(False)
        splitter.setHandleWidth(10)
        splitter.addWidget(panel(self._middle))
        splitter.addWidget(self.cards)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([WIDTH * 3, WIDTH])
        self._body = row(splitter, margin=(0, 9))
        self._upper = upper = row(self.sidebar, self._body, 10, spacing=0)
        box = column(upper, self.transport, spacing=0)
        box.setStretchFactor(upper, 1)
        self.setLayout(box)

        self.toast = Toast(self)
        controller.shown.connect(self.show_scene)
        controller.refused.connect(self.toast.problem)
        controller.offered.connect(self.toast.offer)
        controller.opened.connect(self.toast.clear)
        controller.remarked.connect(self.toast.remark)
        editing.instructed.connect(self.toast.instruct)
        self.sidebar.wants_placing.connect(editing.start_placing)
        player.glided.connect(self._set_fade)

    @property
    def page(self) -> Page | None:
        """The open tab, unless that is Run."""
        return self.pages.get(self._scene.experiment.view.tab) if self._scene else None

    def show_scene(self, scene: Scene) -> None:
        last, self._scene = self._scene, scene
        tab, frame = scene.experiment.view.tab, scene.main
        if last is not None and scene.experiment != last.experiment:
            self.toast.clear_problem()
        self._arrange(scene)
        if last is not None and scene.experiment.dataset is not last.experiment.dataset:
            self._drop_pages_but(tab)
        self.sidebar.show_scene(scene)
        self.transport.show_scene(scene)
        if tab == "run":
            self._caption.show_frame(frame)
            if not self._is_presenting:
                was_wide = self.cards.has_wide_card
                self.cards.show_scene(scene)
                if self.cards.has_wide_card != was_wide:
                    self._share_width()
            self.stage.show_frame(frame)
        if self._wall is not None and self._is_presenting:
            self._wall.show_scene(scene)
        if self.page is not None:
            self.page.show_scene(scene)
        if last is not None and _moment(scene) != _moment(last):
            self._player.glide()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.cards.has_wide_card:
            self._share_width()

    def _share_width(self) -> None:
        """A wide card, such as a dendrogram, takes what the picture can spare."""
        whole = self._splitter.width() - self._splitter.handleWidth()
        spare = min(round(0.42 * whole), whole - LEAST_MIDDLE) * self.cards.has_wide_card
        self._splitter.setSizes([whole - max(spare, WIDTH), max(spare, WIDTH)])

    def present(self, is_on: bool) -> None:
        """Leave only the picture, the open cards and the sentence."""
        if is_on and self._wall is None:
            self._build_for_presenter()
        is_change = is_on != self._is_presenting
        if self._wall is not None and is_change:
            if is_on:
                self._middle.removeWidget(self._card)
            else:
                self._wall.hold(None, None)
                self._middle.insertWidget(1, self._card, 1)
                self._controls.hide()
        self._is_presenting, scale = is_on, theme().scale
        self._middle.setSpacing(round(7 * scale))
        self._inside.setContentsMargins(*[round(side * scale**0.7) for side in (12, 9, 12, 9)])
        self.setAttribute(Qt.WidgetAttribute.WA_Hover, is_on)
        if self._scene is not None:
            self.show_scene(self._scene)
        if is_change:  # Moving the picture to another parent took the keyboard from it.
            (self.page or self.stage).setFocus()
        self.update()

    def _build_for_presenter(self) -> None:
        # Imported late, for a quick launch.
        from centroidlab.gui.panels.controls import Controls
        from centroidlab.gui.panels.wall import Wall

        self._wall = Wall(self._controller, self._gestures)
        self._middle.insertWidget(1, self._wall, 1)
        self._steps = panel(row(*(ActionButton(self._actions[name]) for name in ("back", "step"))))
        self._steps.setObjectName("steps")
        self._caption.add_beside(self._steps)
        self._controls = Controls(self, self._actions, self._wall, self._gestures, self._corner)

    def _corner(self) -> QPoint:
        """For the small controls: beside the sentence's heading, where they hide nothing."""
        if self._steps is None or not self._steps.isVisible():
            return self.rect().bottomRight() - QPoint(20, 18)
        top = self._caption.mapTo(self, QPoint()).y()
        bottom = top + self._caption.heading_height()
        return QPoint(self._steps.mapTo(self, QPoint()).x() - 10, bottom)

    def _drop_pages_but(self, tab: str) -> None:
        """A page that is not showing would keep the earlier data in memory."""
        for name in self.pages.keys() - {tab, "draw"}:
            page = self.pages.pop(name)
            for worker in page.findChildren(Worker):
                worker.close()
            page.deleteLater()

    def _arrange(self, scene: Scene) -> None:
        tab, at_desk = scene.experiment.view.tab, not self._is_presenting
        if tab not in self.pages and (make := TABS[tab][1]) is not None:
            self.pages[tab] = make(self._controller)
            # A page that is not showing must not hold the window wide.
            self.pages[tab].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._stack.addWidget(self.pages[tab])
        if self._stack.currentWidget() is not (shown := self.page or self.stage):
            had_focus = self._tabs.hasFocus()
            self._stack.setCurrentWidget(shown)
            if not had_focus:  # Not on the page's first button, where Space would press it.
                shown.setFocus()
        with QSignalBlocker(self._tabs):
            for place, name in enumerate(TABS):
                is_offered = name != "draw" or tab == "draw" or bool(scene.experiment.drawing)
                is_offered &= applies(name, scene.main.settings.algorithm, scene.experiment.dataset)
                if is_offered != self._tabs.isTabVisible(place):
                    self._tabs.setTabVisible(place, is_offered)
                    self._tabs.updateGeometry()
            self._tabs.resize(self._tabs.sizeHint())  # Or it would scroll to reach a new tab.
            self._tabs.setCurrentIndex(list(TABS).index(tab))
        if (progress := scene.experiment.lesson) is not None:
            if self._lesson is None:
                # Imported late, for a quick launch.
                from centroidlab.gui.panels.lesson import LessonPanel

                self._lesson = LessonPanel(self._controller)
            self._lesson.show_progress(progress)
        if self._wall is not None and not at_desk:
            self._wall.hold(self._card, self._lesson if progress else None)
        elif self._lesson is not None and self._upper.indexOf(self._lesson) < 0:
            self._upper.insertWidget(0, self._lesson)
            self._lesson.stand_at_desk()
        pictures = picture_choices(scene.main.data)
        self._picture.offer([(name, _(PICTURES[name])) for name in pictures], scene.main.picture)
        has_options = at_desk and tab in ("run", "compare")
        if has_options:
            self._toolbar.show_frame(scene.frames[0])
        # Where the Show menu would have a line to itself, it joins the tabs.
        is_bare = not self._toolbar.has_choices and len(pictures) == 1
        parts = (
            (self._lesson, progress is not None),
            (self.sidebar, at_desk and tab not in ("draw", "methods") and progress is None),
            (self._tab_row, at_desk),
            (self.transport, at_desk and tab not in ("draw", "methods")),
            (self._picture, len(pictures) > 1 and tab in ("run", "compare")),
            (self._toolbar, has_options and not is_bare),
            (self._show, has_options and is_bare),
            (self.cards, at_desk and tab == "run"),
            (self._caption, tab == "run"),
            (self._wall, not at_desk),
            (self._steps, not at_desk),
        )
        # Hide first. Showing first would stretch the window to hold both for a moment.
        for part, is_shown in sorted(parts, key=lambda pair: pair[1]):
            if part is not None:
                part.setVisible(is_shown)
        self._body.setContentsMargins(
            10 * (self.sidebar.isHidden() and not (progress and at_desk)), 9, 0, 9
        )

    def _set_fade(self, fade: float) -> None:
        (self.page or self.stage).set_fade(fade)

    def _choose_tab(self, index: int) -> None:
        self._player.pause()
        self._controller.set_view(tab=list(TABS)[index])

    def _choose_picture(self, picture: str) -> None:
        self._controller.set_view(picture=picture)


def _moment(scene: Scene) -> tuple[object, ...]:
    """A key that differs between two scenes exactly when there is something to glide to."""
    return (
        scene.experiment.position,
        scene.main.picked,
        scene.main.method,
        scene.experiment.edits,
    )
