import io
import struct

import av
import numpy as np
import pytest

from reid_core import BadFile
from reid_core.media import video
from reid_core.media.video import Reading, open_clip, read_clip
from reid_core.media.video_writing import MP4, for_browsers, write_clip
from tests.video.clips import write

NOISE = np.random.default_rng(0).integers(256, size=(30, 6, 8, 3), dtype=np.uint8).repeat(16, 1).repeat(16, 2)


def close(first, second):
    return first.shape == second.shape and np.abs(first.astype(int) - second).mean() < 12


@pytest.mark.parametrize("suffix", [".mp4", ".MOV", ".avi", ".asf"])
def test_each_container_gives_its_frames_and_times(tmp_path, suffix):
    reading = Reading(read_clip(write(tmp_path / f"斑马 a:b{suffix}", NOISE)))
    frames = [(moment.time, moment.rgb()) for moment in reading]
    assert [time for time, _ in frames] == pytest.approx(np.arange(30) / 10)
    assert all(close(rgb, truth) for (_, rgb), truth in zip(frames, NOISE, strict=True))
    assert (reading.seconds, reading.note, reading.clip.taken) == (pytest.approx(3), None, None)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_frames_come_upright(tmp_path, quarters, mirrored):
    path = write(
        tmp_path / "a.mov", NOISE[:1], prepare=lambda stream: stream.set_display_rotation(90 * quarters, mirrored)
    )
    upright = np.rot90(NOISE[0], quarters)[:, :: -1 if mirrored else 1]
    assert read_clip(path).size == upright.shape[1::-1]
    assert [close(moment.rgb(), upright) for moment in Reading(read_clip(path))] == [True]


@pytest.mark.parametrize("coding", [MP4, for_browsers(1_000_000)])
def test_a_varying_rate_and_an_odd_size_are_read_and_written(tmp_path, coding):
    times = [0, 40, 50, 1000, 1033]
    clip = read_clip(write(tmp_path / "a.mp4", NOISE[:5, :95, :127], times=times))
    write_clip(file := io.BytesIO(), ((moment.time, moment.rgb()) for moment in Reading(clip)), coding)
    assert clip.size == (127, 95)
    with av.open(io.BytesIO(file.getvalue())) as copy:
        assert [(round(1000 * frame.time), frame.width) for frame in copy.decode()] == [(time, 126) for time in times]


def test_the_date_is_read_and_an_unset_clock_is_not(tmp_path, pair_clip):
    assert open_clip(pair_clip.read_bytes(), "a.mp4").taken == "2024-03-31T06:15:00"
    assert read_clip(write(tmp_path / "a.mp4", NOISE[:1], tags={"creation_time": "1970-01-01T00:00:07Z"})).taken is None


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".asf"])
def test_a_clip_that_is_cut_short_gives_what_it_has_and_says_so(tmp_path, suffix):
    data = write(tmp_path / f"a{suffix}", NOISE, options={"movflags": "faststart"}).read_bytes()
    reading = Reading(open_clip(data[: len(data) // 2], "a.mp4"))
    assert 5 < len(list(reading)) < 20
    assert "cut short" in reading.note


def test_damage_in_the_middle_is_stepped_over(tmp_path):
    data = bytearray(write(tmp_path / "a.mp4", NOISE).read_bytes())
    data[len(data) // 2 : len(data) // 2 + 2000] = bytes(2000)
    reading = Reading(open_clip(bytes(data), "a.mp4"))
    assert [moment.time for moment in reading][-1] == pytest.approx(2.9)
    assert "damaged" in reading.note


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"ffconcat version 1.0\nfile real.mp4\n", "this is not an MP4"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nreal.mp4\n#EXT-X-ENDLIST\n", "this is not an MP4"),
        (b"#abcftyp\nffconcat version 1.0\nfile real.mp4\n", "no frame of it can be read"),
        (b"RIFF\0\0\0\0AVI LIST", "no frame of it can be read"),
    ],
)
def test_what_is_not_a_clip_is_refused_by_name(tmp_path, data, cause):
    write(tmp_path / "real.mp4", NOISE[:2])
    (tmp_path / "fake.mp4").write_bytes(data)
    with pytest.raises(BadFile, match=f"fake.mp4: {cause}"):
        read_clip(tmp_path / "fake.mp4")


def test_a_clip_past_a_limit_is_refused_from_its_header(tmp_path):
    with pytest.raises(BadFile, match="limit of 4 hours"):
        read_clip(write(tmp_path / "long.mp4", NOISE[:3], times=[0, 9_000_000, 18_000_000]))
    with pytest.raises(BadFile, match="too small"):
        read_clip(write(tmp_path / "small.mp4", NOISE[:1, :4, :4]))
    data = write(tmp_path / "a.avi", NOISE[:1], codec="ffvhuff").read_bytes()
    with pytest.raises(BadFile, match=f"limit of {video.MOST_PIXELS // 10**6} megapixels"):
        open_clip(data.replace(struct.pack("<II", 128, 96), struct.pack("<II", 9000, 9000)), "large.avi")


@pytest.mark.parametrize(
    ("name", "frames"), [("chimp.mp4", 450), ("forest.ASF", 61), ("gorilla-site.AVI", 61), ("hyena-site.AVI", 15)]
)
def test_real_camera_trap_clips_are_whole(shared_photos, name, frames):
    reading = Reading(read_clip(shared_photos / "videos" / name))
    assert (sum(1 for _ in reading), reading.note) == (frames, None)
