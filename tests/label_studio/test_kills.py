import time

from annotations.label_studio import questions
from reid_core.media.photo import open_photo
from tests.hardening import killing
from tests.hardening.killing import ROUNDS, acknowledged_before_a_kill, history_of
from tests.importing.records import jpeg
from tests.label_studio.test_sync import assert_in_step, block


def test_a_killed_sync_loses_neither_sides_work(connect, catalog, add_photo, real_server):
    (studio := connect(catalog)).sync()
    ours, theirs = catalog.animals()[2:]
    for seed in ROUNDS:
        side = "left" if seed % 2 else "right"
        studio.annotate(theirs, side=side)
        (added,) = add_photo(catalog, open_photo(jpeg(seed), f"{seed}.jpg"), [block(5, 30, 5, 30)[:48, :64]], ["New"])
        where = catalog.folder, studio.url, real_server.login.token, ours.id
        acknowledged = acknowledged_before_a_kill(killing.syncing, seed, 1.5, *where)
        last_side = catalog.animal(ours.id).side
        time.sleep(2)  # the server finishes the request that was under way
        studio.sync()
        studio.sync()  # removes a task that was uploaded twice
        assert history_of(catalog) >= set(acknowledged)
        assert (catalog.animal(theirs.id).side, catalog.animal(ours.id).side) == (side, last_side)
        assert (questions.count(catalog.record), catalog.check()) == (0, [])
        assert_in_step(studio)
        catalog.correct().delete_photo(added.photo_id)  # for the next round's sync to remove
