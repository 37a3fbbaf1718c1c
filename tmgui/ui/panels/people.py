"""Choosing whose data to look at."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate

from tmgui.ui import theme
from tmgui.ui.session import Session


class PersonChooser(QComboBox):
    def __init__(self, session: Session) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=16)
        self._session = session
        self._listed: list[str] = []
        self.setAccessibleName("Person")
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.textActivated.connect(session.open)
        session.day_changed.connect(self._show)
        session.library_changed.connect(self._show)

    def _show(self) -> None:
        if self._listed != self._session.people:
            self._listed = self._session.people
            self.clear()
            for person in self._listed:
                self.addItem(theme.icon("account-outline"), person)
        self.setCurrentText(self._session.person or "")
