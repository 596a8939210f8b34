"""A user's function as a method."""

import inspect
import math
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import nullcontext, redirect_stdout, suppress
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ClassVar, Literal, get_args, get_origin
from uuid import uuid4

import cloudpickle
import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.experiment import Experiment
from bandviz.model.parameters import LEVEL, Condition
from bandviz.model.sample import Sample
from bandviz.sets.base import Assumptions, Claim, Guarantee, Method, UnderCorrelation
from bandviz.sets.credible.draws import as_draws, band_from_draws
from bandviz.sets.results import Band
from bandviz.settings.kinds import Choice, Number, Setting, Switch, acts_if
from bandviz.wording import percent

BandFunction = Callable[..., Any]
Ranges = Mapping[str, tuple[float, float]]
# What a function gets by naming it, after x and y.
SUPPLIED = ("level", "sigma", "rng")


@dataclass(frozen=True)
class Option:
    """A keyword parameter that becomes a setting."""

    parameter: str
    default: bool | int | float | str
    choices: tuple[str, ...] = ()
    range: tuple[float, float] | None = None

    def setting(self, key: str, owner: str) -> Setting:
        label = self.parameter.replace("_", " ").capitalize()
        words, value = (label, f"The parameter {self.parameter} of {owner}."), self.default
        if isinstance(value, bool):
            return Switch(*words, key=key)
        if isinstance(value, str):
            return Choice(*words, {choice: choice for choice in self.choices}, key=key)
        whole = isinstance(value, int)
        if self.range:
            low, high = self.range
            return Number(*words, low, high, whole, log=0 < 100 * low <= high, key=key)
        size = abs(value) or (3 if whole else 0.25)
        start = -4 * size if value < 0 else 0 if value == 0 else 1 if whole else size / 10
        most = 1000 * max(size, 1)
        return Number(*words, -most, most, whole, slider=(start, 4 * size), key=key)


@dataclass(frozen=True)
class Definition:
    """All that makes a plug-in's class, in a form that another process can be sent."""

    name: str
    label: str
    supplied: tuple[str, ...]
    # Each with its key.
    options: tuple[tuple[str, Option], ...]
    max_n: int | None = None
    listed: bool = True
    # It tells apart two functions of the same name and parameters.
    token: str = field(default_factory=lambda: uuid4().hex)


class Plugin(Method):
    family = "Your methods"
    conditions = frozenset[Condition]()
    under_correlation = UnderCorrelation.WIDENS
    may_refuse = True
    definition: ClassVar[Definition]
    # A command sets this, since its standard output holds the result.
    prints_to_stderr: ClassVar[bool] = False
    # Whether the function returns draws; None until it has been called.
    gives_draws: ClassVar[bool | None] = None

    function: BandFunction = field(compare=False, repr=False)
    level: float = acts_if(lambda plugin: plugin.takes_level, LEVEL)

    @property
    def takes_level(self) -> bool:
        """A band from draws has a level, even if their function does not ask for it."""
        return "level" in self.definition.supplied or self.gives_draws is not False

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process can import neither this class nor a function from a notebook or file.
        values = {part.name: getattr(self, part.name) for part in fields(self)}
        return _restored, (self.definition, cloudpickle.dumps(values.pop("function")), values)

    def claim(self, sample: Sample) -> Claim:
        if self.takes_level and self.gives_draws is None:
            with suppress(InputError):
                self.build(sample)
        if self.gives_draws:
            text = (
                f"The band holds {percent(self.level)} of the curves that the plug-in {self.name} "
                "draws, at all design points at once."
            )
            return Claim(text, Guarantee.POSTERIOR_MASS, self.level)
        level = self.level if "level" in self.definition.supplied else None
        asked = f", asked for the level {percent(level)}" if level else ""
        text = (
            f"This is the plug-in {self.name}{asked}. It is judged on f at all design points, and "
            "bandviz knows of no guarantee for it."
        )
        return Claim(text, Guarantee.NONE, level)

    def assumptions(self, experiment: Experiment) -> Assumptions:
        return Assumptions(None, "A plug-in's assumptions are not known, so none is checked.")

    def build(self, sample: Sample) -> Band:
        # It gets copies, so that it cannot change the next replicate's design.
        sigma = np.array(sample.sigma) if np.ndim(sample.sigma) else sample.sigma
        offered = {"level": self.level, "sigma": sigma, "rng": sample.rng()}
        arguments = {name: offered[name] for name in self.definition.supplied}
        for _, option in self.definition.options:
            arguments[option.parameter] = getattr(self, _field_name(option))
        try:
            with redirect_stdout(sys.stderr) if self.prints_to_stderr else nullcontext():
                returned = self.function(sample.x.copy(), sample.y.copy(), **arguments)
        except (Exception, SystemExit) as error:
            code = getattr(self.function, "__code__", None)
            cause = failure(error, code.co_filename if code else "")
            raise self._fault(f"raised {cause}", sample) from error
        type(self).gives_draws = _are_draws(returned)
        if self.gives_draws:
            try:
                return band_from_draws(sample.x, as_draws(returned, sample.n), self.level)
            except InputError as error:
                raise self._fault(f"returned unusable draws. {error.message}", sample) from None
        *centre, lower, upper = self._checked(returned, sample)
        return Band(sample.x, centre[0] if centre else (lower + upper) / 2, lower, upper)

    def _fault(self, what: str, sample: Sample) -> InputError:
        where = f" (replicate {sample.replicate})" if sample.replicate else ""
        return InputError(f"The plug-in {self.name} {what}{where}")

    def _checked(self, returned: Any, sample: Sample) -> list[Array]:
        def refusal(what: str) -> InputError:
            return self._fault(f"returned {what}.", sample)

        wanted = (
            "it must return (lower, upper) or (centre, lower, upper), each with one number for "
            f"each of the {sample.n:,} values of x, or an array of draws"
        )
        try:
            parts = [np.array(part, dtype=float) for part in returned]
        except (TypeError, ValueError):
            kind = "None" if returned is None else f"a {type(returned).__name__}"
            raise refusal(f"{kind}; {wanted}") from None
        if len(parts) not in (2, 3):
            raise refusal(f"{len(parts):,} item{'s' * (len(parts) != 1)}; {wanted}")
        for name, part in zip(("centre", "lower", "upper")[-len(parts) :], parts, strict=True):
            if part.shape != (sample.n,):
                raise refusal(f"{name} with shape {part.shape}; {wanted}")
            if (bad := np.flatnonzero(~np.isfinite(part))).size:
                raise refusal(f"{name} = {part[bad[0]]} at x = {sample.x[bad[0]]:.6g}")
        if (bad := np.flatnonzero(parts[-2] > parts[-1])).size:
            raise refusal(f"lower above upper at x = {sample.x[bad[0]]:.6g}")
        return parts


def _are_draws(returned: Any) -> bool:
    """Two or three rows, or any tuple, are taken for a band's edges."""
    if isinstance(returned, list):
        return len(returned) > 3 and np.ndim(returned[0]) > 0
    shape = getattr(returned, "shape", ())
    return hasattr(returned, "data_vars") or len(shape) > 2 or (len(shape) == 2 and min(shape) > 3)


def failure(error: BaseException, file: str) -> str:
    """An exception in one line, with the last line of `file` that it passed through."""
    lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == file]
    place = f" at line {lines[-1]} of {Path(file).name}" if lines else ""
    words = " ".join(str(error).split())[:300]
    return f"{type(error).__name__}{place}" + (f": {words}" if words else ".")


def read_signature(
    function: BandFunction, name: str, ranges: Ranges
) -> tuple[tuple[str, ...], list[Option]]:
    """Which of `SUPPLIED` the function names, and its parameters that a control can set."""
    signature = inspect.signature(function)
    # Annotations may name what is imported only for a type checker.
    with suppress(NameError):
        signature = inspect.signature(function, eval_str=True)
    supplied = tuple(key for key in SUPPLIED if key in signature.parameters)
    try:
        given = signature.bind("x", "y", **dict.fromkeys(supplied)).arguments
    except TypeError as error:
        raise InputError(
            f"The plug-in {name} must take x and y, then any of level, sigma and rng, and have a "
            f"default for every other parameter: {error}."
        ) from None
    others = (part for part in signature.parameters.values() if part.name not in given)
    options = [option for part in others if (option := _option(part, ranges.get(part.name)))]
    numbers = {o.parameter: o.default for o in options if not isinstance(o.default, bool | str)}
    for key, (low, high) in ranges.items():
        if key not in numbers or not (low <= numbers[key] <= high and 0 < high - low < math.inf):
            raise InputError(f"The plug-in {name} has no number {key} with a default in its range.")
    return supplied, options


def _option(parameter: inspect.Parameter, span: tuple[float, float] | None) -> Option | None:
    name, value, annotation = parameter.name, parameter.default, parameter.annotation
    if isinstance(value, bool):
        return Option(name, value)
    if isinstance(value, str) and get_origin(annotation) is Literal:
        return Option(name, value, tuple(map(str, get_args(annotation))))
    if isinstance(value, Real) and math.isfinite(value):
        whole = isinstance(value, Integral) and annotation not in (float, "float")
        low_and_high = (span[0], span[1]) if span else None
        return Option(name, int(float(value)) if whole else float(value), range=low_and_high)
    return None


_kinds: dict[Definition, type[Plugin]] = {}


def plugin_kind(definition: Definition, function: BandFunction) -> type[Plugin]:
    """The method's class, with a field for each setting."""
    if definition not in _kinds:
        parts = {"function": field(default=function, compare=False, repr=False)}
        for key, option in definition.options:
            setting = option.setting(key, definition.name)
            parts[_field_name(option)] = setting.default(option.default)
        facts = {key: getattr(definition, key) for key in ("name", "label", "max_n", "listed")}
        facts |= {"definition": definition, "__annotations__": dict.fromkeys(parts, Any)}
        _kinds[definition] = type("Plugin", (Plugin,), parts | facts)
    return _kinds[definition]


def _field_name(option: Option) -> str:
    """Not the parameter's own name, which might be that of a method's attribute."""
    return f"option_{option.parameter}"


def _restored(definition: Definition, pickled: bytes, values: dict[str, Any]) -> Plugin:
    function = cloudpickle.loads(pickled)
    return plugin_kind(definition, function)(function=function, **values)
