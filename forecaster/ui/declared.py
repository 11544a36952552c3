"""Fields for a declared class of settings, which take effect at each keystroke."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from forecaster.analysis.declaration import declared
from forecaster.analysis.kinds import Choice, IndexName
from forecaster.errors import ForecasterError
from forecaster.ui.fields import IndexPicker, Picker
from forecaster.ui.text import pass_undo, tooltip


class LiveFields(QObject):
    edited = Signal(object, object)  # the new value, and the gesture that it belongs to
    mistyped = Signal()  # `mistakes` has changed

    def __init__(self, parent: QWidget, holder: Any) -> None:
        super().__init__(parent)
        self.about = declared(holder)
        self._value: Any = None
        self.mistakes: dict[str, str] = {}  # by field: why its text cannot be read
        self._gesture = object()
        self.fields = {name: self._field(name) for name in self.about}

    def _field(self, name: str) -> QLineEdit | Picker:
        about = self.about[name]
        field: QLineEdit | Picker
        if isinstance(about.kind, IndexName):
            field = IndexPicker(about.unset)
            field.picked.connect(partial(self.choose, name))
        elif isinstance(about.kind, Choice):
            field = Picker()
            field.addItems(about.kind.names)
            field.textActivated.connect(partial(self.choose, name))
        else:
            field = pass_undo(QLineEdit(placeholderText=about.unset))
            field.textEdited.connect(partial(self._typed, name))
            field.editingFinished.connect(self._end_gesture)
        field.setAccessibleName(about.label)
        field.setToolTip(tooltip(about.help))
        return field

    def _end_gesture(self) -> None:
        self._gesture = object()

    def choose(self, name: str, value: object) -> None:
        """As if it had been typed and finished."""
        self._end_gesture()
        self._apply(name, value)
        self._end_gesture()
        if name not in self.mistakes:
            self._write(name)

    def _typed(self, name: str, text: str) -> None:
        self._apply(name, text.strip() or None)

    def _apply(self, name: str, value: object) -> None:
        before = self._value
        try:
            self._value = replace(before, **{name: value})
            self.mistakes.pop(name, None)
        except ForecasterError as error:
            self.mistakes[name] = str(error)
        if self._value == before:
            self.mistyped.emit()
        else:
            self.edited.emit(self._value, self._gesture)

    def show_value(self, value: Any) -> None:
        """What was typed stays as it was written, unless the value came from elsewhere."""
        if value != self._value:
            self._value = value
            self.discard()

    def discard(self) -> None:
        """Take back text that cannot be read."""
        self.mistakes.clear()
        self._end_gesture()
        if self._value:
            for name in self.fields:
                self._write(name)

    def _write(self, name: str) -> None:
        field, kind, value = self.fields[name], self.about[name].kind, getattr(self._value, name)
        if isinstance(field, IndexPicker):
            field.show_index(value)
        elif isinstance(field, Picker):
            field.setCurrentText(value)
        else:
            field.setText("" if value is None else kind.write(value))
            field.setCursorPosition(0)
            if (usual := getattr(type(self._value), name)) not in (None, ()):
                field.setPlaceholderText(kind.write(usual))
