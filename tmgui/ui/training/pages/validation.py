"""Step 3: what to hold back for the test."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QSpinBox, QWidget

from tmgui.ui.training.charts import SplitChart
from tmgui.ui.training.parts import explained, section
from tmgui.ui.widgets import STRETCH, column, label, row
from tmgui.workflows.experiments.catalogue import Catalogue
from tmgui.workflows.experiments.plan import LIMITS, Plan
from tmgui.workflows.experiments.splits import described, splits

_WAYS = {
    "auto": (
        "The strictest that the data allows",
        "By person if it can be; otherwise by day, or by journey for folders of recordings.",
    ),
    "person": (
        "By person",
        "How well it does on someone new. People with copies of one track stay together.",
    ),
    "day": ("By day", "How well it does on new days of the same people."),
    "journey": ("By journey", "All the recordings of a journey stay on one side."),
    "random": (
        "At random, as in the papers",
        "The same people and trips are on both sides, which flatters the score.",
    ),
}


class ValidationPage(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.ways = {name: QRadioButton(title) for name, (title, _) in _WAYS.items()}
        self.ways["auto"].setChecked(True)
        self.repeats = QSpinBox(minimum=1, maximum=int(LIMITS["repeats"][1]))
        self.repeats.setAccessibleName("Repeats")
        self.summary, self.chart = label(wrap=True), SplitChart()
        lines = [explained(radio, _WAYS[name][1]) for name, radio in self.ways.items()]
        again = label(
            "Each has its own split and seed. The report gives their mean and spread.",
            "caption",
            wrap=True,
        )
        left = [
            section("Hold back about a fifth", column(*lines, gap=12), STRETCH),
            section("Repeats", again, beside=[self.repeats]),
        ]
        for card in left:
            card.setFixedWidth(360)
        fitted = "Scaling, the layout and the weights are fitted on the training part alone."
        split = section(
            "The first split", self.summary, self.chart, label(fitted, "caption", wrap=True)
        )
        cards = column(*left, gap=10)
        cards.setStretch(0, 1)
        self.setLayout(row(cards, split, gap=10))
        for radio in self.ways.values():
            radio.clicked.connect(self.changed)

    def choices(self) -> dict[str, Any]:
        way = next(name for name, radio in self.ways.items() if radio.isChecked())
        return {"validation": way, "repeats": self.repeats.value()}

    def offer(self, catalogue: Catalogue) -> None:
        """Only the ways for which the data names its groups."""
        known = {"person": catalogue.people, "day": catalogue.days, "journey": catalogue.journeys}
        for name, groups in known.items():
            self.ways[name].setEnabled(bool((groups != "").any()))
            if self.ways[name].isChecked() and not self.ways[name].isEnabled():
                self.ways["auto"].setChecked(True)

    def preview(self, catalogue: Catalogue, plan: Plan, unit: str) -> None:
        """If the data cannot be split in this way, a TmguiError says why."""
        self.summary.clear()
        self.chart.show_counts({})
        split = splits(catalogue, replace(plan, repeats=1))[0]
        parts = [
            catalogue[rows].counts() for rows in (split.training, split.validation, split.test)
        ]
        self.summary.setText(described(catalogue, split, f"{unit}s"))
        self.chart.show_counts({m: [part.get(m, 0) for part in parts] for m in catalogue.classes})
