"""The list of all event types. Add a new `Event` subclass here."""

from collections.abc import Mapping

from app.events import corrections, elicitation, lexemes, scheme, settings, suggestions, texts
from app.events.base import Event

EVENT_TYPES: tuple[type[Event], ...] = (
    corrections.CorrectionEvent,
    elicitation.SheetCreatedEvent,
    elicitation.ItemAddedEvent,
    elicitation.ItemDroppedEvent,
    elicitation.AnswersRecordedEvent,
    elicitation.TrainOnAcceptedEvent,
    lexemes.LexemeEditEvent,
    lexemes.WordExclusionEvent,
    scheme.SchemeChangeEvent,
    scheme.LabelEditEvent,
    scheme.ReviewResolvedEvent,
    settings.InventedLanguageEvent,
    settings.FieldRolesEvent,
    settings.VerbLabelsEvent,
    settings.LetterReplacementsEvent,
    settings.ModelChoiceEvent,
    settings.StudyRequestEvent,
    suggestions.RejectionEvent,
    suggestions.IrregularityEvent,
    texts.TextUseEvent,
    texts.TextMoveEvent,
    texts.RecordingEvent,
    texts.RedactedEvent,
)
EVENT_TYPES_BY_KIND: Mapping[str, type[Event]] = {
    event_type.kind: event_type for event_type in EVENT_TYPES
}
