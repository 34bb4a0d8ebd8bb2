"""What is served for people: the web page, the explorer and the readable rules."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

from flask import (
    Blueprint,
    Response,
    current_app,
    redirect,
    render_template,
    request,
    send_file,
    stream_template,
)
from werkzeug import Response as BaseResponse

from durak.engine.catalogue_json import rule_json
from durak.model.options import OPTION_SPECS, PRESETS
from durak.packs import Pack
from durak.rules import CATALOGUE, rulebook
from durak.rules.packs import listed_rules
from durak_api.http.languages import (
    LANGUAGES,
    SOURCE_LANGUAGE,
    TRANSLATIONS,
    in_language,
    language_of,
    page_catalogue,
    translated,
)
from durak_api.service.pacing import Pacer, give_way
from durak_api.service.problems import PROBLEMS, Problem

RULE_PACKS, ERASABLE_NAMES = "RULE_PACKS", "ERASABLE_NAMES"  # keys in Flask's config
WEB = Path(__file__).parents[1] / "web"
# Stated here because Windows looks types up in its registry, which may call .js plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_SWAGGER = Path(str(files("flask_swagger_ui"))) / "dist"
_ASSETS = {
    **{p.relative_to(WEB).as_posix(): p for p in WEB.rglob("*") if p.suffix in _TYPES},
    **{name: _SWAGGER / name for name in ("swagger-ui-bundle.js", "swagger-ui.css")},
}
_CATALOGUES = {f"i18n/{language}.js": language for language in TRANSLATIONS}

_OWN_HOST_ONLY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; img-src 'self'"
)
_POLICY = f"{_OWN_HOST_ONLY}; require-trusted-types-for 'script'"
# Swagger UI has icons inside its style sheet, and writes descriptions as sanitised HTML.
_EXPLORER_POLICY = f"{_OWN_HOST_ONLY} data:"
_CARD = re.compile(r"\b((?:10|[2-9JQKA])[CDHS])\b")

pages = Blueprint("pages", __name__, template_folder=WEB / "templates")
pages.before_request(give_way)  # a page costs several moves, and far more when it is first made


@pages.get("/")
def table_page() -> Response:
    return _page(render_template("table.html", erasable=current_app.config[ERASABLE_NAMES]))


@pages.get("/docs")
def explorer_page() -> Response:
    return _page(render_template("explorer.html"), _EXPLORER_POLICY)


@pages.get("/rules")
def rules_page() -> Response:
    language = language_of(request)
    packs = tuple(current_app.config[RULE_PACKS])
    return in_language(_page(_rules_html(packs, language)), language)


@pages.get("/problems")
def problems_page() -> Response:
    return _page(render_template("problems.html", problems=PROBLEMS))


@pages.get("/docs/")
@pages.get("/rules/")
@pages.get("/problems/")
def without_the_slash() -> BaseResponse:
    """The pages' links are relative, so they cannot be served from one level down."""
    language = request.args.get("lang")
    query = f"?lang={language}" if language in LANGUAGES else ""
    return redirect(f"..{request.path[:-1]}{query}", 308)


@pages.get("/assets/<path:name>")
def asset(name: str) -> Response:
    if name in _CATALOGUES:
        return _conditional(Response(page_catalogue(_CATALOGUES[name]), mimetype=_TYPES[".js"]))
    if name not in _ASSETS:
        raise Problem("not_found", "There is no such file.")
    reply = send_file(_ASSETS[name], _TYPES[_ASSETS[name].suffix])
    reply.headers.pop("Date", None)  # the server adds its own
    return reply


@pages.after_request
def _revalidate(reply: Response) -> Response:
    """Browsers may keep a copy but must ask first, so an upgrade never mixes two releases."""
    if reply.status_code < 400:
        reply.headers["Cache-Control"] = "no-cache"
    return reply


def _page(html: str, policy: str = _POLICY) -> Response:
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer"}
    return _conditional(Response(html, headers=headers))


def _conditional(reply: Response) -> Response:
    reply.add_etag()
    reply.make_conditional(request)
    reply.headers.pop("Date", None)
    return reply


@cache
def _rules_html(packs: tuple[Pack, ...], language: str) -> str:
    chapters: dict[str, list[dict[str, object]]] = {}
    pause = Pacer()
    for rule in (*CATALOGUE.values(), *listed_rules(packs)):
        pause()
        presets = [
            name
            for name, p in PRESETS.items()
            if rule in rulebook(p.options, CATALOGUE.newest_revision).rules
        ]
        sentence = translated(rule.id, rule.sentence, language)
        shown = rule_json(rule, CATALOGUE.newest_revision) | {"sentence": sentence}
        shown["language"] = SOURCE_LANGUAGE if sentence == rule.sentence else language
        chapters.setdefault(rule.chapter, []).append({**shown, "presets": presets})
    pieces = stream_template(
        "rules.html",
        chapters=chapters,
        presets=PRESETS,
        options=OPTION_SPECS,
        split_at_cards=_CARD.split,
    )
    html = []
    for piece in pieces:
        html.append(piece)
        pause()
    return "".join(html)
