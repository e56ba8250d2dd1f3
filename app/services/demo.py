"""Creates the demo project, whose corpus is in the invented language Wugish."""

from app.demo.corpus import generate_wugish_files
from app.demo.grammar import build_reference_tables, load_wugish_scheme
from app.events.log import append_event, load_event_log
from app.events.scheme import SchemeChangeEvent
from app.events.settings import InventedLanguageEvent
from app.events.texts import TextUse
from app.formats.discovery import discover_uploaded_sources
from app.project import Project
from app.services.imports.importer import import_files
from app.services.projects import find_or_create_project
from app.store.database import Store

DEMO_PROJECT_NAME = "wugish"


def create_demo_project(
    store: Store, name: str = DEMO_PROJECT_NAME, seed: int = 0, scale: float = 1.0
) -> Project:
    """Return the demo project `name`, creating it or completing an interrupted creation.

    An existing project of that name that is not a demo is returned unchanged. `seed` and `scale`
    control the generated corpus.
    """
    project = find_or_create_project(store, name)
    if project.load_row().revision == 0:
        append_event(project, InventedLanguageEvent())
    event_log = load_event_log(project)
    has_scheme_event = any(row.kind == SchemeChangeEvent.kind for row in event_log.rows)
    if event_log.get_latest_event(InventedLanguageEvent) and not has_scheme_event:
        tables = [("reference paradigms.tsv", build_reference_tables(seed))]
        import_files(project, discover_uploaded_sources(tables), use=TextUse.REFERENCE)
        import_files(project, discover_uploaded_sources(generate_wugish_files(seed, scale)))
        append_event(
            project, SchemeChangeEvent(scheme=load_wugish_scheme(), note="Set the demo's scheme")
        )
    return project
