"""Kinds of setting. A declaration validates its value and describes itself to every interface."""

import re
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from pydantic_core import CoreSchema, SchemaValidator, ValidationError, core_schema

from bandviz.errors import InputError

NO_GROUPING = "Write 1000, not 1,000, and put a space after each comma between values."

_LEADING_DIGITS = r"(?<![\d.])[1-9]\d{0,2}"
_GROUPED = re.compile(_LEADING_DIGITS + r"(?:,\d{3})+(?!\d)")
# No value of its own is written as 000 or 050.
_SURELY_GROUPED = re.compile(_LEADING_DIGITS + r"(?:,\d{3}){0,5}[, ]0\d\d(?!\d)")


@dataclass(frozen=True, eq=False)
class Setting:
    label: str
    help: str
    # True where the setting changes what is drawn, but no replicate's outcome.
    display_only: bool = field(default=False, kw_only=True)
    # Its name in links and flags, where that is not the name of its field.
    key: str | None = field(default=None, kw_only=True)
    # The settings that go without saying once this one is stated.
    implies: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    def allowed(self) -> str:
        """The legal values in words, to follow "must be"."""
        raise NotImplementedError

    def schema(self) -> CoreSchema:
        raise NotImplementedError

    def default(self, value: Any) -> Any:
        """The declaration, to stand as the value of a `Configurable`'s field."""
        return Declared(self, value)

    def stated(self, value: Any) -> str:
        """The setting and its value, as its control shows them."""
        return f"{self.label}: {value}"

    def checked(self, key: str, value: object, name: str = "") -> Any:
        """`value`, which may be text as in a link or a flag, in its own type.

        A refusal calls it by its `key`, or by the `name` if there is one.
        """
        try:
            return self._validator.validate_python(value)
        except ValidationError as error:
            cause = error.errors()[0].get("ctx", {}).get("error")
        name = name or f"⟨{key}⟩"
        if isinstance(cause, InputError):
            raise InputError(f"{name}: {cause.message}")
        raise InputError(f"{name} must be {self.allowed()}; got {reprlib.repr(value)}.")

    @cached_property
    def _validator(self) -> SchemaValidator:
        return SchemaValidator(self.schema())


class Declaration(NamedTuple):
    field: str
    setting: Setting
    default: Any


class Declared(NamedTuple):
    setting: Setting
    default: Any
    # It takes the object that declares the setting, and says whether the setting acts there.
    condition: Callable[[Any], object] | None = None


def acts_if(condition: Callable[[Any], object], declared: Any) -> Any:
    """The `declared` setting, which acts only on an object that meets the condition."""
    return declared._replace(condition=condition)


@dataclass(frozen=True, eq=False)
class Number(Setting):
    low: float
    high: float
    whole: bool = False
    log: bool = False
    # The slider's span where it is narrower than what may be typed; False for a box alone.
    slider: tuple[float, float] | bool = True
    # Words accepted in place of a number, with their labels.
    words: Mapping[str, str] = field(default_factory=dict)

    @property
    def span(self) -> tuple[float, float]:
        """The ends of its slider."""
        return self.slider if isinstance(self.slider, tuple) else (self.low, self.high)

    def allowed(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        span = f"{kind} from {self.low:,.10g} to {self.high:,.10g}"
        return ", or ".join([span, *self.words])

    def stated(self, value: Any) -> str:
        return self.words.get(value) or f"{self.label}\N{NBSP}=\N{NBSP}{value:.10g}"

    def schema(self) -> CoreSchema:
        steps: list[CoreSchema] = [
            core_schema.no_info_plain_validator_function(_refuse_boolean),
            core_schema.float_schema(ge=self.low, le=self.high, allow_inf_nan=False),
        ]
        if self.whole:
            steps.append(core_schema.int_schema())
        number = core_schema.chain_schema(steps)
        if not self.words:
            return number
        return core_schema.union_schema([core_schema.literal_schema(list(self.words)), number])


@dataclass(frozen=True, eq=False)
class Choice(Setting):
    # Value to label; a function where the values come from a registry, which can grow.
    options: Mapping[str, str] | Callable[[], Mapping[str, str]]

    def labels(self) -> Mapping[str, str]:
        return self.options() if callable(self.options) else self.options

    def stated(self, value: Any) -> str:
        return super().stated(self.labels()[value])

    def allowed(self) -> str:
        return "one of " + ", ".join(self.labels())

    def schema(self) -> CoreSchema:
        text = core_schema.str_schema(coerce_numbers_to_str=True)
        return core_schema.no_info_after_validator_function(self._check, text)

    def _check(self, value: str) -> str:
        if value not in self.labels():
            raise ValueError("not among the options")
        return value


@dataclass(frozen=True, eq=False)
class Switch(Setting):
    def stated(self, value: Any) -> str:
        return super().stated("on" if value else "off")

    def allowed(self) -> str:
        return "true or false"

    def schema(self) -> CoreSchema:
        return core_schema.bool_schema()


@dataclass(frozen=True, eq=False)
class Text(Setting):
    """A short structured text, such as a list of probes. `parse` raises ValueError if it is bad."""

    form: str
    parse: Callable[[str], object]
    max_length: int = 1000
    # True where the text is items with commas between, and so may be given as a list.
    is_list: bool = False

    def allowed(self) -> str:
        return self.form

    def schema(self) -> CoreSchema:
        text = core_schema.str_schema(max_length=self.max_length, coerce_numbers_to_str=True)
        checked = core_schema.no_info_after_validator_function(self._check, text)
        as_text = list_text if self.is_list else _date_text
        return core_schema.no_info_before_validator_function(as_text, checked)

    def _check(self, value: str) -> str:
        self.parse(value)
        return value


def _refuse_boolean(value: object) -> object:
    # Pydantic would read true as 1.
    if isinstance(value, bool):
        raise ValueError("not a number")
    return value


def _date_text(value: object) -> object:
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[s]").item()
    return value.isoformat().removesuffix("T00:00:00") if isinstance(value, date) else value


def list_text(value: object) -> object:
    """A list, a tuple, a range or an array as text, with any pairs in brackets; else as it is."""
    items = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(items, Sequence) and not isinstance(items, str | bytes):
        return ", ".join(map(_item_text, items))
    return value


def _item_text(item: object) -> str:
    if isinstance(item, tuple | list) and len(item) == 2:
        return f"({item[0]}, {item[1]})"
    return str(item)


def grouped_number(text: str, suspect: bool) -> str | None:
    """The first number in a list that has its thousands set apart.

    100,200,300 is three values, and so is 100, 1,500 unless the list is `suspect`.
    """
    found = _SURELY_GROUPED.search(text) or (_GROUPED.search(text) if suspect else None)
    return found[0][:40] if found else None


def refuse_grouped_number(key: str, text: str, suspect: bool = False) -> None:
    if number := grouped_number(text, suspect):
        raise InputError(f"⟨{key}⟩: {number} would be read as separate values. {NO_GROUPING}")
