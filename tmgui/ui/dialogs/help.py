"""The keys, gathered from the menus, and what the mouse does."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from tmgui.ui.commands import keys_of
from tmgui.ui.dialogs.basic import Dialog, tell
from tmgui.ui.widgets import STRETCH, column, label, row

_MOUSE = (
    "On the timeline, drag a boundary to move it, drag anywhere else to select a span, and scroll"
    " to zoom. Shift+click selects several legs, and a double click zooms to one."
)


def show_keys(parent: QWidget, menus: list[QMenu]) -> None:
    columns = []
    for menu in menus:
        grid = QGridLayout(horizontalSpacing=8, verticalSpacing=3)
        keyed = [action for action in menu.actions() if keys_of(action)]
        for place, action in enumerate(keyed):
            grid.addWidget(label(keys_of(action), "key"), place, 0, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(label(_name(action.text())), place, 1)
        columns.append(column(label(_name(menu.title()), "heading"), grid, STRETCH))
    body = [row(*columns, gap=22), label(_MOUSE, "muted", wrap=True)]
    Dialog(parent, "Keys", body, width=1000).open()


def _name(menu_text: str) -> str:
    return "&".join(part.replace("&", "") for part in menu_text.split("&&")).rstrip("…")


def show_about(parent: QWidget, library_folder: object) -> None:
    about = "It turns GPS traces and sensor recordings into a travel diary, on this computer alone."
    tell(parent, f"tmgui {version('tmgui')}", f"{about}\n\nThis library is in {library_folder}.")
