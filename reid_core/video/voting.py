"""One answer from several frames, by the two schemes of Brookes and Burghardt (2020)."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

Who = TypeVar("Who")


def voted(frames: Sequence[Mapping[Who, float]], vote: str) -> dict[Who, float]:
    """Each individual's `maximum` or `average` score. A frame that leaves one out gives it its own lowest score."""
    frames = [frame for frame in frames if frame]
    lowest = [min(frame.values()) for frame in frames]
    scores = {
        who: [frame.get(who, low) for frame, low in zip(frames, lowest, strict=True)]
        for who in dict.fromkeys(who for frame in frames for who in frame)
    }
    return {who: max(each) if vote == "maximum" else sum(each) / len(each) for who, each in scores.items()}
