"""A pair of fields for a range of days."""

from datetime import date
from typing import cast

from PySide6.QtCore import QDate, Qt, Signal
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QDateEdit, QWidget

from tmgui.ui.widgets import label, row


class DateRange(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fields = QDateEdit(), QDateEdit()
        for field in self.fields:
            field.setDisplayFormat("yyyy-MM-dd")
            field.setDateRange(QDate(1900, 1, 1), QDate(2200, 1, 1))
            field.setCalendarPopup(True)
            field.setKeyboardTracking(False)
            field.setMinimumWidth(124)
            field.dateChanged.connect(self.edited)
            field.calendarWidget().setFirstDayOfWeek(Qt.DayOfWeek.Monday)
            for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
                field.calendarWidget().setWeekdayTextFormat(weekend, QTextCharFormat())
        self.setLayout(row(self.fields[0], label("to", "muted"), self.fields[1]))

    def dates(self) -> tuple[date, date]:
        first, last = sorted(cast(date, field.date().toPython()) for field in self.fields)
        return first, last

    def show_dates(self, *dates: date) -> None:
        self.blockSignals(True)
        for field, day in zip(self.fields, dates, strict=True):
            field.setDate(QDate(day.year, day.month, day.day))
        self.blockSignals(False)
