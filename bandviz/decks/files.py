"""Decks as YAML files."""

from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

from bandviz.decks.model import MOST_BYTES, Deck, DeckError, Place, check_deck
from bandviz.decks.slips import QUOTING_TEX, find_slips
from bandviz.errors import InputError
from bandviz.examples import GAPMINDER_TITLE, gapminder_csv

_MOST_ITEMS = 20_000
_MOST_DEPTH = 8
_MOST_SLIPS = 5
_LESSONS = Path(__file__).parent / "lessons"
_TALKS = Path(__file__).parent / "talks"
# PyYAML has its faster C classes only where it was built with libyaml. The base loader leaves every
# value as text, so that a title "No" or "1.10" stays as typed.
_Loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_SafeDumper: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def read_deck(content: bytes) -> Deck:
    """The deck in a file's bytes; a fault is reported with its line."""
    if len(content) > MOST_BYTES:
        raise InputError(f"A deck may be at most {MOST_BYTES // 2**20} MB.")
    lines: dict[Place, int] = {(): 1}
    try:
        _check_shape(content)
        if slips := list(islice(find_slips(content, _Loader), _MOST_SLIPS)):
            raise InputError(" ".join(slips))
        root = yaml.compose(content, _Loader)
        return check_deck(root and _plain(root, (), lines))
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_complaint(error)) from None
    except yaml.reader.ReaderError as error:
        line = content[: error.position].count(b"\n") + 1
        raise InputError(f"Line {line}: this is not UTF-8 text; save the deck as UTF-8.") from None
    except DeckError as error:
        known = (error.place[:size] for size in range(len(error.place), -1, -1))
        line = next(lines[place] for place in known if place in lines)
        raise InputError(f"Line {line}: {error}") from None


def write_deck(deck: Deck) -> str:
    return yaml.dump(deck.plain(), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


@cache
def lessons() -> dict[str, Deck]:
    """The shipped lessons in order, by name. A file is called NUMBER-NAME.yaml."""
    paths = sorted(_LESSONS.glob("*.yaml"), key=lambda path: int(path.stem.partition("-")[0]))
    return {path.stem.partition("-")[2]: read_deck(path.read_bytes()) for path in paths}


@cache
def talks() -> dict[str, Deck]:
    """The shipped talks, by name. Their data are public, and come with Plotly."""
    data = yaml.dump(
        {"data": {GAPMINDER_TITLE: gapminder_csv(countries=False)}}, allow_unicode=True
    ).encode()
    return {path.stem: read_deck(path.read_bytes() + data) for path in _TALKS.glob("*.yaml")}


def shipped(name: str) -> Deck | None:
    """The lesson or the talk of this name."""
    return lessons().get(name) or talks().get(name)


@cache
def site_pages() -> dict[str, Deck]:
    """What a static site has in place of the dashboard's pages, by name."""
    folder, names = _LESSONS.with_name("pages"), ("explore", "probes", "lipschitz")
    return {name: read_deck((folder / f"{name}.yaml").read_bytes()) for name in names}


def open_deck(name: str) -> Deck:
    """The deck at this path, or else the lesson of this name."""
    path = Path(name)
    if path.is_file():
        with path.open("rb") as file:
            return read_deck(file.read(MOST_BYTES + 1))
    if not (deck := shipped(name)):
        raise InputError(f"{name} is neither a file nor a lesson ({', '.join(lessons())}).")
    return deck


def _check_shape(content: bytes) -> None:
    """Refuse what would make a small file cost much: aliases, deep nesting, endless items."""
    depth = 0
    for count, event in enumerate(yaml.parse(content, _Loader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.AliasEvent):
            raise InputError(f"Line {line}: put text that starts with * in quotes.")
        if depth > _MOST_DEPTH or count > _MOST_ITEMS:
            raise InputError(f"Line {line}: this is larger or more deeply nested than a deck.")


def _plain(node: yaml.Node, place: Place, lines: dict[Place, int]) -> Any:
    lines.setdefault(place, node.start_mark.line + 1)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*place, index), lines) for index, item in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return node.value
    mapping = {}
    for key, value in node.value:
        name, line = str(key.value), key.start_mark.line + 1
        if (*place, name) in lines:
            raise InputError(f"Line {line}: {name[:40]!r} is given twice.")
        lines[(*place, name)] = line
        # A key with nothing after it is as good as absent.
        if value.value != "" or value.style:
            mapping[name] = _plain(value, (*place, name), lines)
    return mapping


def _syntax_complaint(error: yaml.MarkedYAMLError) -> str:
    mark, problem = error.problem_mark, str(error.problem)
    hint = "Indent with spaces, and put text that holds ': ' or starts with a symbol in quotes."
    if "escape" in problem or "hex" in problem:
        hint = QUOTING_TEX
    place = f"Line {mark.line + 1}, column {mark.column + 1}" if mark else "This deck"
    start = error.context_mark
    within = f" (in what starts on line {start.line + 1})" if start else ""
    return f"{place}: {problem}{within}. {hint}"


class _Dumper(_SafeDumper):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> Any:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)
