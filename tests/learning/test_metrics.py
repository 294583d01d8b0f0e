import pytest

from reid_core.learning.metrics import Outcome, cmc, mean_average_precision, outcome


@pytest.mark.parametrize(
    ("ranked", "rank", "precision"),
    [
        ([7, 7, 1, 2], 1, 1.0),
        ([1, 1, 7, 2], 2, 1 / 3),  # two photos of one rival push it down by one individual
        ([1, 7, 2, 7], 2, (1 / 2 + 2 / 4) / 2),
        ([1, 2, 3, 7], 4, 1 / 4),
        ([1, 2], None, 0.0),
    ],
)
def test_outcome(ranked, rank, precision):
    assert outcome(ranked, 7) == Outcome(rank, pytest.approx(precision))


def test_cmc_and_map_count_misses():
    outcomes = [Outcome(1, 1.0), Outcome(3, 0.5), Outcome(2, 0.5), Outcome()]
    assert cmc(outcomes, 4) == [25, 50, 75, 75]
    assert mean_average_precision(outcomes) == 50
