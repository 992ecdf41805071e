"""Finds the year of each entry, from a whole series at once.

A series is cut into stretches at every point where a year could end. A hidden Markov model then
weighs the features of a new year at each cut against each stretch's likelihood of each year.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_high, median_low, mode

import numpy as np

from extraction.pipeline.facts import BookFacts
from extraction.pipeline.interpretation.dates.months_and_days import YEAR_ROLES, year_in
from extraction.pipeline.interpretation.dates.parsing import FIRST_YEAR, LAST_YEAR, Date, parse_date
from extraction.pipeline.interpretation.entries.dittos import Meant
from extraction.pipeline.interpretation.entries.drafts import Draft, Findings, Found, Series, drafts_of
from extraction.pipeline.interpretation.tables.titles import years_read, years_titled, years_typed
from records.domain.cells import Line
from records.domain.directions import Direction
from records.domain.folding import fold_letters
from records.domain.reasons import Reason
from records.domain.roles import Role

YEARS = np.arange(FIRST_YEAR, LAST_YEAR + 1)
# Percent of the catalogue's images that are from the decade around each of these years.
_DECADES = (1795, 1805, 1825, 1845, 1865, 1875, 1885, 1905, 1915, 1925, 1945)
_IMAGES = (0.4, 1.7, 4.4, 6.9, 8.8, 9.3, 11.7, 14.0, 7.3, 1.5, 0.2)
# Flattened, so that a clear title of a rare year still stands.
USUAL = np.sqrt(np.interp(YEARS, _DECADES, _IMAGES) / max(_IMAGES))
FINNISH_FROM, FINNISH_TOO_EARLY = 1850, 0.15
_FINNISH = re.compile(r"piika|renki|poika|tytär|vaimo|itsell|loinen|talo[nl]|torppa|perhe", re.IGNORECASE)
OUT_OF_RANGE = 1e-4  # a book's stated years are wrong now and then
TITLED_OUT_OF_RANGE = 0.5  # a year that the book's own titles reach to
CLEAR_TITLE = 0.9
PAST_RANGE = 35  # years: a lone title further than this past the range has a misread digit
TITLE_RUN = 2  # years between two titles that bear each other out
LEAST_PROBABILITY, SURE = 0.55, 0.9

# Log odds of a new year between two entries: the bias, and what each feature adds.
BIAS = -4.6
LONG_DROP, SHORT_DROP, STRAY_MONTH, MONTHS_GO_ON = 10.0, 6.5, 1.0, -2.0
NUMBERS_RESTART, NUMBERS_GO_ON, YEARLY_NUMBERS_GO_ON = 9.5, -2.5, -8.0
YEAR_BETWEEN_ROWS, OTHER_YEAR_WRITTEN, NEW_PAGE, NOTHING_TO_GO_BY = 6.0, 3.0, 1.0, 2.5
MISREAD_MONTHS, UNANNOUNCED = 3.0, 3.0
TITLED_OPENING = -2.5  # at the least: a quiet year may pass between two openings
BARE_YEAR_BETWEEN_ROWS = 9.0  # with a month's name it may only head that month
LATE_ENTRIES = 2  # entries under a year's title: the first may be too badly read to show the new year
LEAST_CUT = -4.0
SKIPPED_YEAR, ANY_YEAR = 0.02, 1e-7

# Likelihoods of what is written in a stretch.
STRAY_TITLE, WRONG_YEAR = 5e-4, 0.01
# This year's, last year's, ...; by the least age that the months show.
CERTIFICATE_AGES = {None: (0.75, 0.2, 0.03, 0.01), 0: (0.9, 0.06), 1: (0.05, 0.9, 0.04)}
STRAY_CERTIFICATE = 0.004
MOST_WITNESSES = 6  # one clerk's habit is not many independent witnesses
FIRST_IMAGES = 3
FACING_PAGE = (0.08, 0.8, 0.08)  # a year behind, level, a year ahead

FINNISH_NAMES = 0.2  # the share of a Finnish page's names that have such a word
LONG_DROP_MONTHS, SHORT_DROP_MONTHS, SKIPPED_NUMBERS = 7, 4, 3
EARLIER_AFTER_GAP = 1e-3  # the likelihood of any year, where pages are missing
LEGIBLE_TITLE = 0.5  # the likelihood of a title whose overruling is doubted
RIVAL_YEAR = 0.2  # the probability from which an unknown year is ambiguous


@dataclass(frozen=True, slots=True, eq=False)
class Stretch:
    drafts: Sequence[Draft]
    new_year: float | None  # the probability of one at its start; None where pages are missing before it
    likelihood: np.ndarray  # of each year
    titled: np.ndarray | None  # the same, by its titles alone


def assign_years(
    book: Sequence[Series],
    dates: Findings[Date],
    directions: Findings[Direction | None],
    name_texts: Findings[str],
    meant: Findings[Meant],
    facts: BookFacts,
) -> Findings[int | None]:
    series = list(map(drafts_of, book))
    allowed = _allowed(facts, [title for drafts in series for draft in drafts for title in draft.titles])
    chains = [
        _stretches(own, _cuts(own, dates, directions), dates, name_texts, allowed, facts) for own in series
    ]
    posteriors = list(map(_posteriors, chains))
    # Arrivals and departures on one opening are nearly always of one year.
    facing: dict[int, list[tuple[list[Stretch], np.ndarray]]] = {}
    for chain, posterior in zip(chains, posteriors, strict=True):
        for at in _page_tops(chain):
            facing.setdefault(chain[at].drafts[0].sheet.opening, []).append((chain, posterior[at]))
    found: dict[Draft, Found[int | None]] = {}
    for chain, posterior in zip(chains, posteriors, strict=True):
        unsure = [at for at in _page_tops(chain) if posterior[at].max() < SURE]
        for at in unsure:
            sheet = chain[at].drafts[0].sheet
            others = [years for other, years in facing[sheet.opening] if other is not chain]
            titled = _titled([title.line for title in sheet.other_titles])
            if not others and titled is not None and len(facing[sheet.opening]) == 1:
                others = [titled * allowed / (titled * allowed).sum()]
            for years in others[:1]:
                by_facing = np.convolve(years, FACING_PAGE, "same") + STRAY_TITLE
                chain[at] = replace(chain[at], likelihood=chain[at].likelihood * by_facing)
        certified = len(chain) == 1 and meant[chain[0].drafts[0]].value.text(Role.CERTIFICATE_DATE)
        untitled = Reason.CERTIFICATE if certified else Reason.SEQUENCE
        found.update(
            _settled(chain, _posteriors(chain) if unsure else posterior, dates, allowed, facts, untitled)
        )
    return found


def _page_tops(chain: list[Stretch]) -> list[int]:
    sheets = [stretch.drafts[0].sheet for stretch in chain]
    return [at for at, sheet in enumerate(sheets) if at == 0 or sheet is not sheets[at - 1]]


def _allowed(facts: BookFacts, titles: Sequence[Line]) -> np.ndarray:
    """The prior of each year. Typed and clearly written titles widen the stated range."""
    if facts.first_year is None and facts.last_year is None:
        return USUAL
    first, last = facts.first_year or FIRST_YEAR, facts.last_year or LAST_YEAR
    readings = ([year for year, odds in years_read(title).items() if odds >= CLEAR_TITLE] for title in titles)
    clear = {min(years) for years in readings if years and not any(first <= year <= last for year in years)}
    believed = [
        year
        for year in clear
        if last < year <= last + PAST_RANGE or any(0 < abs(year - other) <= TITLE_RUN for other in clear)
    ]
    typed = (years_typed([title]) for title in titles)
    believed += [min(years) for years in typed if years and not any(first <= year <= last for year in years)]
    inside = (first <= YEARS) & (last >= YEARS)
    titled = (min([first, *believed]) <= YEARS) & (max([last, *believed]) >= YEARS)
    return np.select([inside, titled], [1.0, TITLED_OUT_OF_RANGE], OUT_OF_RANGE)


def _stretches(
    drafts: Sequence[Draft],
    cuts: dict[int, float | None],
    dates: Findings[Date],
    name_texts: Findings[str],
    allowed: np.ndarray,
    facts: BookFacts,
) -> list[Stretch]:
    chain: list[Stretch] = []
    for start, end in pairwise([*cuts, len(drafts)]):
        titled = _titled(drafts[start].titles)
        likelihood = _dated(drafts[start:end], dates) * (1 if titled is None else titled)
        # An unusual year is unusual once, but a stated range holds on every page.
        likelihood *= allowed if facts.first_year or not chain else 1
        chain.append(Stretch(drafts[start:end], cuts[start], likelihood, titled))
    names = [name_texts[draft].value for draft in chain[0].drafts]
    if sum(bool(_FINNISH.search(name)) for name in names) > max(2, FINNISH_NAMES * len(names)):
        chain[0].likelihood[YEARS < FINNISH_FROM] *= FINNISH_TOO_EARLY
    first, last = drafts[0].sheet, drafts[-1].sheet
    many_openings = last.opening - first.opening >= FIRST_IMAGES
    if facts.first_year and facts.last_year:
        span = facts.last_year - facts.first_year + 1
        opens_book = many_openings if first.image_number is None else first.image_number <= FIRST_IMAGES
        if opens_book and chain[0].titled is None:
            chain[0].likelihood[facts.first_year == YEARS] *= max(2 * span, 1)
        if many_openings:
            chain[-1].likelihood[facts.last_year == YEARS] *= 2
    return chain


def _cuts(
    drafts: Sequence[Draft], dates: Findings[Date], directions: Findings[Direction | None]
) -> dict[int, float | None]:
    """Where a new year could start, with the probability that one does."""
    cuts: dict[int, float | None] = {0: None}
    numbers: dict[object, int] = {}
    written_year = None
    announced = -math.inf  # the last entry under a year between the rows
    page_titled = any(map(years_titled, drafts[0].titles))
    numbered = [draft.number for draft in drafts if draft.number]
    restarts = sum(_odds_by_number(*pair) > 0 for pair in pairwise(numbered))
    for index, draft in enumerate(drafts):
        direction, own_year = directions[draft].value, dates[draft].value.year
        last_number, last_year = numbers.get(direction), written_year
        if draft.number:
            numbers[direction] = draft.number
        written_year = written_year if own_year is None else own_year
        if index == 0:
            continue
        above = drafts[index - 1]
        new_page = draft.sheet is not above.sheet
        if new_page and not draft.sheet.follows(above.sheet):
            cuts[index] = None
            numbers = {direction: draft.number} if draft.number else {}
            continue
        by_month = _odds_by_month(drafts, index, dates)
        by_number = _odds_by_number(last_number, draft.number)
        if by_number < 0 and restarts > 1:
            by_number = YEARLY_NUMBERS_GO_ON
        elif by_number > 0:
            numbers = {direction: draft.number or 1}  # the other direction's restart is the same new year
        titled = bool(draft.titles) and any(map(years_titled, draft.titles))
        if new_page:
            page_titled = titled
        elif titled:
            announced = index
        elif index - announced <= LATE_ENTRIES:
            continue
        elif draft.sheet.scanned and by_month > 0:
            # Months are misread in runs, and a clerk who heads a page with its year heads a new year too.
            by_month -= MISREAD_MONTHS + UNANNOUNCED * page_titled
        odds = BIAS + by_month + by_number
        if titled and not new_page:
            bare = any(years_titled(title) and len(fold_letters(title.text)) <= 2 for title in draft.titles)
            odds += BARE_YEAR_BETWEEN_ROWS if bare else YEAR_BETWEEN_ROWS
        if last_year is not None and last_year % 100 != (written_year or 0) % 100:
            odds += OTHER_YEAR_WRITTEN
        odds += NEW_PAGE + (0 if by_month or by_number else NOTHING_TO_GO_BY) if new_page else 0
        if titled and draft.sheet.opening != above.sheet.opening and by_number != YEARLY_NUMBERS_GO_ON:
            odds = max(odds, TITLED_OPENING)
        if new_page or titled or odds > LEAST_CUT:
            cuts[index] = 1 / (1 + math.exp(-odds))
    return cuts


def _odds_by_month(drafts: Sequence[Draft], index: int, dates: Findings[Date]) -> float:
    before, month = dates[drafts[index - 1]].value.month, dates[drafts[index]].value.month
    if not (before and month):
        return 0.0
    if month >= before - 1:
        return MONTHS_GO_ON
    # One misread or late entry is no new year: the months around must have dropped too.
    earlier = _written_months(drafts[max(0, index - 24) : index], dates)[-3:] or [before]
    later = _written_months(drafts[index : index + 24], dates)[:3] or [month]
    if drafts[index].sheet.roles.count(Role.MONTH):
        earlier, later = earlier[-1:], later[:2]  # a month's name is written once, and seldom misread
    drop = min(median_high(earlier) - median_low(later), before - month)
    return LONG_DROP if drop >= LONG_DROP_MONTHS else SHORT_DROP if drop >= SHORT_DROP_MONTHS else STRAY_MONTH


def _written_months(drafts: Sequence[Draft], dates: Findings[Date]) -> list[int]:
    written = (dates[d] for d in drafts if dates[d].inferred.get("month") not in (Reason.DITTO, Reason.ABOVE))
    return [found.value.month for found in written if found.value.month]


def _odds_by_number(last: int | None, number: int | None) -> float:
    if not (last and number):
        return 0.0
    if number <= 2 and last > number + 1:
        return NUMBERS_RESTART
    return NUMBERS_GO_ON if 0 <= number - last <= SKIPPED_NUMBERS else 0.0


def _titled(titles: Sequence[Line]) -> np.ndarray | None:
    """The likelihood of each year. A typed one leaves no other any."""
    if typed := years_typed(titles):
        return np.array([typed.get(year, 0.0) for year in YEARS.tolist()])
    likelihood = None
    for years in filter(None, map(years_titled, titles)):
        one = np.full(len(YEARS), STRAY_TITLE)
        one[np.array(list(years)) - FIRST_YEAR] += list(years.values())
        likelihood = one if likelihood is None else likelihood * one / one.max()
    return likelihood


def _dated(drafts: Sequence[Draft], dates: Findings[Date]) -> np.ndarray:
    """The likelihood of each year, by the entries' own dates and their certificates."""
    written = Counter(year for draft in drafts if (year := dates[draft].value.year) is not None)
    certificates: Counter[tuple[int, int | None]] = Counter()
    for draft in drafts:
        date, month = parse_date(draft.texts.get(Role.CERTIFICATE_DATE, "")), dates[draft].value.month
        if date and date.year is not None:
            # A certificate of December, handed in in January, is last year's.
            least_age = int(date.month > month + 1) if date.month and month else None
            certificates[date.year, least_age] += 1
    own, certified = np.zeros((2, len(YEARS)))
    for year, count in written.items():
        misfit = np.where(_age(year) == 0, 0, math.log(WRONG_YEAR))
        own += misfit * count * min(1, MOST_WITNESSES / written.total())
    for (year, least_age), count in certificates.items():
        chances, age = np.array(CERTIFICATE_AGES[least_age]), _age(year)
        possible = (age >= 0) & (age < len(chances))
        likelihood = np.where(possible, chances.take(age, mode="clip"), STRAY_CERTIFICATE)
        certified += np.log(likelihood) * count * min(1, MOST_WITNESSES / certificates.total())
    # However many they are, they are all wrong if their column holds something else.
    sheet = drafts[0].sheet
    in_column = dict(zip(sheet.roles, sheet.chances, strict=True)).get(Role.CERTIFICATE_DATE, 1.0)
    by_certificates = in_column * np.exp(certified - certified.max())
    likelihood = np.exp(own - own.max()) * (by_certificates + (1 - in_column) * by_certificates.mean())
    return likelihood / likelihood.max()


def _age(year: int) -> np.ndarray:
    return YEARS - year if year >= 100 else (YEARS - year) % 100


def _posteriors(chain: list[Stretch]) -> list[np.ndarray]:
    """The probability of each year in each stretch, by the forward-backward algorithm."""
    forward, posteriors = [], []
    belief = np.ones(len(YEARS))
    for index, stretch in enumerate(chain):
        belief = (_advance(belief, stretch.new_year) if index else belief) * stretch.likelihood
        belief /= belief.sum()
        forward.append(belief)
    later = np.ones(len(YEARS))
    for stretch, belief in zip(reversed(chain), reversed(forward), strict=True):
        posteriors.append(belief * later / (belief @ later))
        later = _advance((later * stretch.likelihood)[::-1], stretch.new_year)[::-1]
        later /= later.sum()
    return posteriors[::-1]


def _advance(belief: np.ndarray, new_year: float | None) -> np.ndarray:
    if new_year is None:
        return np.cumsum(belief) + EARLIER_AFTER_GAP * belief.sum()
    moved = belief * (1 - new_year) + ANY_YEAR * belief.sum()
    moved[1:] += belief[:-1] * new_year
    moved[2:] += belief[:-2] * new_year * SKIPPED_YEAR
    return moved


def _typed_year(draft: Draft, written: int | None, near: int) -> int | None:
    """The year in the entry's own date, where a person typed it. Only its century is left to the rest."""
    if written is None or not any(
        year_in(draft, role) == written for role in draft.typed if role in YEAR_ROLES
    ):
        return None
    return min(YEARS[_age(written) == 0].tolist(), key=lambda year: abs(year - near))


def _settled(
    chain: list[Stretch],
    posteriors: list[np.ndarray],
    dates: Findings[Date],
    allowed: np.ndarray,
    facts: BookFacts,
    untitled: Reason,
) -> Iterator[tuple[Draft, Found[int | None]]]:
    titled_years: dict[int, set[int]] = {}  # of each opening, so far
    for stretch, posterior in zip(chain, posteriors, strict=True):
        best = int(posterior.argmax())
        year, probability = int(YEARS[best]), posterior[best]
        on_opening = titled_years.setdefault(stretch.drafts[0].sheet.opening, set())
        overruled = False
        if stretch.titled is not None:
            on_opening.add(int(YEARS[(stretch.titled * allowed).argmax()]))
            overruled = bool(stretch.titled.max() > LEGIBLE_TITLE and stretch.titled.argmax() > best)
        ranged = facts.first_year == facts.last_year == year
        reason = Reason.HEADING if year in on_opening else Reason.BOOK_RANGE if ranged else untitled
        headed = bool(years_typed(stretch.drafts[0].titles))
        overruled &= not headed
        written = {draft: dates[draft].value.year for draft in stretch.drafts}
        typed = {draft: full for draft, own in written.items() if (full := _typed_year(draft, own, year))}
        if probability < LEAST_PROBABILITY and (typed or headed):
            year, probability = year if headed else mode(typed.values()), LEAST_PROBABILITY
        sure = probability >= SURE
        for draft, own in written.items():
            value, inferred = typed.get(draft), {}
            chances = {} if value else {"year": probability}
            if value:
                doubt = None if value == year else Reason.OUT_OF_SEQUENCE
            elif probability < LEAST_PROBABILITY:
                doubt = Reason.AMBIGUOUS if probability > RIVAL_YEAR else Reason.WEAK_EVIDENCE
            else:
                stray = overruled or own not in (None, year, year % 100) or allowed[best] == OUT_OF_RANGE
                doubt = Reason.OUT_OF_SEQUENCE if stray else None if sure else Reason.WEAK_EVIDENCE
                value, inferred = year, {} if own in (year, year % 100) else {"year": reason}
            yield draft, Found(value, inferred, {"year": doubt} if doubt else {}, chances)
