"""Reads the entries' names and figures again from their frames, knowing how this hand is misread."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from extraction.pipeline.interpretation.columns.families import COUNTS, DATES
from extraction.pipeline.interpretation.decoding.confusion_matrix import ConfusionMatrix
from extraction.pipeline.interpretation.decoding.digits import digit_confusions, with_confusions
from extraction.pipeline.interpretation.decoding.name_cells import decode_names
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found, Page, drafts_of
from extraction.pipeline.interpretation.words.text import UNREAD
from records.domain.readings import WordReading, mostly_unsure
from records.domain.reasons import Reason
from records.domain.roles import Role

Readings = Mapping[Draft, tuple[WordReading, ...]]


def widen_digits(pages: Sequence[Page]) -> Sequence[Page]:
    """The pages with each digit's chance shared by those that the running numbers show it is taken for."""
    read = (draft for draft in drafts_of(pages) if draft.frames.get(Role.NUMBER))
    confusions = digit_confusions((draft.number, draft.texts[Role.NUMBER]) for draft in read if draft.number)
    if not confusions.any():
        return pages

    def widened(draft: Draft) -> Draft:
        frames = dict(draft.frames)
        for role in frames.keys() & {*DATES, *COUNTS}:
            frames[role] = tuple(with_confusions(line, confusions) for line in frames[role])
        return replace(
            draft, frames=frames, titles=[with_confusions(line, confusions) for line in draft.titles]
        )

    return [replace(page, drafts=list(map(widened, page.drafts))) for page in pages]


def read_names(drafts: Sequence[Draft]) -> tuple[Findings[str], Readings, ConfusionMatrix]:
    """The text of each name cell, how sure its words are, and which letters the reader takes for which."""
    found = {}
    for draft in drafts:
        text = draft.texts.get(Role.NAME, "")
        found[draft] = Found("" if text == UNREAD else text)
        if not any(map(str.isalpha, text)):
            found[draft] = found[draft]._replace(doubtful={"name_text": Reason.UNREADABLE})
    framed = [draft for draft in drafts if draft.frames.get(Role.NAME) and not found[draft].doubtful]
    names, confusions = decode_names([draft.frames[Role.NAME] for draft in framed])
    readings = {draft: name for draft, name in zip(framed, names, strict=True) if name.text}
    for draft, name in readings.items():
        inferred = {} if name.text == found[draft].value else {"name_text": Reason.DECODED}
        doubtful = {"name_text": Reason.UNSURE_READING} if mostly_unsure(name.words) else {}
        found[draft] = Found(name.text, inferred, doubtful)
    return found, {draft: name.words for draft, name in readings.items()}, confusions
