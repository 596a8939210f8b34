"""CMB: what does the power spectrum say with no cosmological model assumed?"""

from dash import html
from dash.development.base_component import Component

from bandviz.cmb import wording
from bandviz.cmb.download import CREDIT, RELEASES, cached, download
from bandviz.cmb.options import CmbOptions
from bandviz.cmb.result import QUESTION_OF, SpectrumResult
from bandviz.cmb.spectrum import (
    LIMITS,
    Spectrum,
    read_spectrum,
    simulated_experiment,
    simulated_spectrum,
)
from bandviz.cmb.study import case_study, chosen_peaks
from bandviz.coverage.rate import coverage_task
from bandviz.errors import InputError
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.counter import count_reply, counter_card, counter_target
from bandviz.web.finding import badge, finding
from bandviz.web.page import Page, Save
from bandviz.web.parts import (
    attributes,
    button,
    button_row,
    page_body,
    plot,
    save_menu,
    showcase,
    sidebar,
)
from bandviz.web.saves import saves


def layout() -> Component:
    fetchers = [
        button(words, "cmb-download", symbol="download", id=f"download-{name}", value=name)
        for name, words in zip(RELEASES, ("First year", "Nine years"), strict=True)
    ]
    getting = html.Div(
        [
            html.P(f"Download once from {CREDIT}:", className="control-note cmb-offer"),
            html.Div(fetchers, className="button-row cmb-offer"),
            button("Open or drop a spectrum", "cmb-open", symbol="folder2-open", id="cmb-open"),
        ],
        id="cmb-data",
        **attributes(data_megabytes=LIMITS.megabytes),
    )
    assumed = html.Div(list(map(html.P, wording.ASSUMPTIONS)), id="cmb-assumed")
    found = finding(["cmb-note", "cmb-answer"], ["cmb-verdict", "claim", assumed])
    figure = plot("main-plot", "The power spectrum, the ball's centre and the answer", "main")
    main: list[Component | str] = ["spectrum", getting, "question", *QUESTION_OF]
    counted = html.P("How often the ball holds the model that made the data.", className="quiet")
    return page_body(
        sidebar(
            [button_row(save_menu()), *main], ("level", "radius", "seed"), optional=QUESTION_OF
        ),
        [showcase(figure, found)],
        counter_card(counted),
    )


@endpoint("cmb")
def view(request: Request) -> Reply:
    spectrum, note = _spectrum(request)
    result = SpectrumResult.of(request.scene, spectrum)
    study, options = result.study, result.options
    answer, verdict = result.finding()
    if options.question == "peaks":
        # The line gives the places, and the account the heights too.
        places = wording.peak_places(options.peak_bound, chosen_peaks(options, study))
        answer, verdict = places, answer
    title = f"Simulated, replicate {options.replicate:,}" if spectrum.simulated else spectrum.label
    return Reply(
        figures={"main-plot": result.draw(request.look)},
        text={
            "facts": " · ".join([title, *wording.facts(study)]),
            **badge(result.claim),
            "claim": wording.claim(study),
            "cmb-note": note or wording.overlap_note(study),
            "cmb-answer": answer,
            "cmb-verdict": verdict,
        },
        inactive=_inactive(options, spectrum),
        data={
            "target": counter_target(result.claim),
            "downloaded": [name for name in RELEASES if cached(name)],
        },
    )


@saves("cmb")
def shown_answer(request: Request) -> SpectrumResult:
    spectrum, _ = _spectrum(request)
    scene = request.scene.replace(spectrum="simulated") if spectrum.simulated else request.scene
    return SpectrumResult.of(scene, spectrum)


@saves("cmb-spectrum")
def shown_spectrum(request: Request) -> SpectrumResult:
    return shown_answer(request).fitted


@endpoint("cmb-coverage")
def next_batch(request: Request) -> Reply:
    options = request.scene.build(CmbOptions)
    if options.spectrum != "simulated":
        raise InputError("Only the simulated spectrum has a truth to count against.")
    method = case_study(options, simulated_spectrum(options.seed)).method
    task = coverage_task(method, simulated_experiment(options.seed))
    return count_reply(request, task, "outcomes")


@endpoint("cmb-download", waits=True)
def fetch(request: Request) -> Reply:
    download(request.text("release"))
    return Reply()


@endpoint("cmb-file")
def read_file(request: Request) -> Reply:
    """A file's numbers, which the browser keeps and sends with each request as `file`."""
    spectrum = read_spectrum(request.file("content"), "")
    columns = [spectrum.ell, spectrum.power, spectrum.errors]
    facts = {"dropped": spectrum.rows_dropped, "errorColumn": spectrum.error_column}
    return Reply(data={"columns": columns, **facts})


def _spectrum(request: Request) -> tuple[Spectrum, str]:
    """The scene's spectrum; or, if that is not at hand, the simulated one and the reason."""
    scene, file, note = request.scene, request.body.get("file"), ""
    if scene.spectrum in RELEASES:
        if spectrum := cached(scene.spectrum):
            return spectrum, ""
        note = "That spectrum is not downloaded yet, so this one is simulated."
    elif scene.spectrum == "file":
        if rows := request.data:
            # A deck keeps a spectrum as it keeps any other data.
            file = {"name": request.body.get("name"), "columns": [rows.x, rows.y, rows.error]}
        if isinstance(file, dict):
            name, dropped = str(file.get("name"))[:80], file.get("dropped")
            count = dropped if isinstance(dropped, int) else 0
            error_column = str(file.get("errorColumn", ""))[:120]
            return Spectrum.of(file.get("columns", ()), name, count, error_column), ""
        note = "No file is open, so this spectrum is simulated."
    return simulated_spectrum(scene.seed, scene.replicate), note


def _inactive(options: CmbOptions, spectrum: Spectrum) -> dict[str, str]:
    asked = {key for key, question in QUESTION_OF.items() if question == options.question}
    unused = QUESTION_OF.keys() - (asked & options.keys())
    real = {} if spectrum.simulated else {"seed": "This spectrum is not simulated."}
    return dict.fromkeys(unused, "This question does not use it.") | real


PAGE = Page(
    "cmb",
    "CMB",
    4,
    layout,
    saves=[Save("cmb", "The answer"), Save("cmb-spectrum", "The spectrum")],
    counter="cmb-coverage",
    samples=lambda scene: scene.spectrum == "simulated",
    question="What does the oldest light say, with no model assumed?",
    setting="A ball around the power spectrum of the CMB answers.",
)
