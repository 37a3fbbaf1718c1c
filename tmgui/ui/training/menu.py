"""The Models menu and the Retrain button. The wizard and the manager load when first opened."""

from typing import TYPE_CHECKING

from tmgui.ui.jobs.worker import Job
from tmgui.ui.training.retraining import Retrainer
from tmgui.workflows import models

if TYPE_CHECKING:
    from tmgui.ui.training.wizard import Wizard
    from tmgui.ui.window import MainWindow

MODELS = "&Models"


class Training:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.retrainer = retrainer = Retrainer(window)
        self.wizard: Wizard | None = None
        session, add = window.session, window.commands.add

        def ready() -> bool:
            return bool(session.person) and not retrainer.job

        button = add(
            MODELS,
            "Retrain on this person's labels",
            lambda: retrainer.start(session.person),
            "Ctrl+R",
            "school-outline",
            ready,
            short="Retrain",
        )
        add(MODELS, "Retrain on everyone's labels", retrainer.start, "Ctrl+Shift+R", when=ready)
        window.commands.menu(MODELS).addSeparator()
        add(MODELS, "Training wizard…", self.open_wizard, "Ctrl+T", "flask-outline")
        add(MODELS, "Manage models…", self.open_manager, "Ctrl+Shift+M", "cube-outline")
        window.top.add_button(button)

    @property
    def job(self) -> Job | None:
        """The wizard's training run, while there is one."""
        return self.wizard.training.job if self.wizard else None

    def open_wizard(self) -> None:
        from tmgui.ui.training.wizard import Wizard

        if not self.wizard:
            self.wizard = Wizard(self._window, self.activate)
            self.wizard.finished.connect(self._forget_wizard)
        self.wizard.showNormal()
        self.wizard.raise_()
        self.wizard.activateWindow()

    def open_manager(self) -> None:
        from tmgui.ui.training.manager import ModelManager

        ModelManager(self._window, self.activate).open()

    def activate(self, name: str, person: str | None) -> None:
        models.activate(self._window.session.library, name, person)
        self._window.banner.hide()  # its Revert would now undo this instead
        self._window.status.say(f"{name} is active for {person or 'everyone'}.")
        self._window.analyst.use_new_models()

    def close(self) -> None:
        if self.wizard:
            self.wizard.done(0)

    def _forget_wizard(self) -> None:
        self.wizard = None
