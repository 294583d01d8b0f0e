from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from annotations.review.review_queue import ReviewQueue
from annotations.review.sitting import Answer, Sitting
from reid_core.geometry import fitted, resize, size_of
from reid_core.media.encode import to_jpeg
from reid_core.practice.herd import draw_photo
from reid_core.sources import entries_from_uploads

ENCOUNTERS = 24


def test_ten_reviewers_at_once_decide_each_encounter_once(herd_catalog):
    drawn = [draw_photo(number % 4, 10 + number)[0] for number in range(ENCOUNTERS)]
    files = [(f"{at}.jpg", to_jpeg(resize(each, fitted(size_of(each), 300)))) for at, each in enumerate(drawn)]
    herd_catalog.import_photos([replace(each, encounter=each.file) for each in entries_from_uploads(files)], crops=True)
    (queue := ReviewQueue(herd_catalog)).prepare()

    def review(author):
        sitting, said = Sitting(queue, author), []
        while questions := sitting.questions():
            said.append((author, sitting.answer(questions[0].id, Answer.SAME)))
        return said

    with ThreadPoolExecutor(10) as pool:
        said = [each for theirs in pool.map(review, [f"Reviewer {at}" for at in range(10)]) for each in theirs]
    assert Counter(said) == Counter((each.author, each.summary) for each in herd_catalog.history(limit=ENCOUNTERS))
    assert len({author for author, _ in said}) > 1
    assert (herd_catalog.counts().named, herd_catalog.check()) == (8 + ENCOUNTERS, [])
