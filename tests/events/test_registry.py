import importlib
import pkgutil

from app import events
from app.events.base import Event
from app.events.registry import EVENT_TYPES, EVENT_TYPES_BY_KIND


def test_every_event_type_is_registered():
    for module in pkgutil.iter_modules(events.__path__, "app.events."):
        importlib.import_module(module.name)
    assert set(Event.__subclasses__()) == set(EVENT_TYPES)


def test_event_kinds_are_unique():
    assert len(EVENT_TYPES_BY_KIND) == len(EVENT_TYPES)
