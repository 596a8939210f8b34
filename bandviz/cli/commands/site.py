"""Write a course as static files that need no Python and no network."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from bandviz.cli.commands.export import add_data_flag, check_consent
from bandviz.cli.jobs import add_jobs_flag, processes
from bandviz.decks.files import lessons, open_deck, site_pages, talks
from bandviz.errors import InputError
from bandviz.saving import replacing_files
from bandviz.web.export.frames import REPS
from bandviz.web.export.site import MANIFEST, PLAYER, Part, Site, check_names
from bandviz.wording import count

Item = TypeVar("Item")

_MOST_REPS = 100_000
# Where the output goes to a log, progress is a line this often, in seconds.
_LOG_INTERVAL = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    text = "a deck file to add; or a lesson or page to keep, leaving out those that are not named"
    parser.add_argument("decks", nargs="*", metavar="DECK", help=text)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--only", action="store_true", help="leave out the built-in course")
    parser.add_argument("--title", default="Bands for whole curves", help="the course's title")
    text = f"replicates in each count (default: {REPS})"
    parser.add_argument("--reps", type=int, default=REPS, help=text)
    add_data_flag(parser)
    parser.add_argument("--with-notes", action="store_true", help="publish the speaker notes too")
    add_jobs_flag(parser)


def run(options: argparse.Namespace) -> None:
    if not 1 <= options.reps <= _MOST_REPS:
        raise InputError(f"reps must be from 1 to {_MOST_REPS:,}; got {options.reps}.")
    parts, output = chosen_parts(options.decks, options.only), options.output
    check_names(parts)
    check_consent([part.deck for part in parts], options.with_data, "site")
    names = [PLAYER, "index.html", *(part.name for part in parts)]
    with (
        processes(options, options.plugin or ()) as executor,
        replacing_files(output, MANIFEST, names) as folder,
    ):
        site = Site(parts, folder, options.title, options.reps, options.with_notes)
        sizes = _with_progress(site.estimated_bytes(), "Estimating", len(site.scenes), "scenes")
        estimate = (site.player_bytes + sum(sizes)) / 1e6
        print(f"{count(len(site.frames), 'frame')}: about {estimate:.1f} MB.", flush=True)
        _with_progress(site.write_frames(executor), "Writing", len(site.frames), "frames")
        site.write_pages()
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"Wrote {output / 'index.html'}: {count(len(parts), 'deck')}, {size / 1e6:.1f} MB.")


def chosen_parts(names: Sequence[str], only: bool) -> list[Part]:
    """The built-in course, or what is named of it, and then the files.

    A file with the name of a built-in deck takes its place, as an edited lesson should.
    """
    built_in = {name: Part(name, deck, "page") for name, deck in site_pages().items()}
    built_in |= {name: Part(name, deck, "lesson") for name, deck in lessons().items()}
    built_in |= {name: Part(name, deck, "talk") for name, deck in talks().items()}
    named = [name for name in names if name in built_in and not Path(name).is_file()]
    kept = {name: built_in[name] for name in (named if named or only else built_in)}
    added = []
    for name in (name for name in dict.fromkeys(names) if name not in named):
        stem = Path(name).stem
        try:
            deck = open_deck(name)
        except InputError as error:
            raise InputError(f"{name}: {error}") if Path(name).is_file() else error from None
        if stem in kept and kept[stem] is built_in[stem]:
            kept[stem] = Part(stem, deck, kept[stem].kind)
        else:
            added.append(Part(stem, deck, "deck"))
    if not (kept or added):
        raise InputError("--only needs a deck.")
    return [*kept.values(), *added]


def _with_progress(work: Iterable[Item], label: str, total: int, unit: str) -> list[Item]:
    pace = {} if sys.stderr.isatty() else {"mininterval": _LOG_INTERVAL, "maxinterval": 600}
    return list(tqdm(work, label, total, leave=False, unit=f" {unit}", smoothing=0, **pace))
