def test_the_role_column_sets_the_split_and_a_bad_query_is_a_miss(resight, photo, tmp_path):
    rows = ["file,individual,role", "lost.jpg,0,query"]
    for individual in range(3):
        for shot, role in enumerate(("gallery", "query")):
            rows.append(f"{photo(f'{individual}-{shot}.jpg', individual, shot).name},{individual},{role}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))

    ran = resight("evaluate", tmp_path / "labels.csv", "--crops", "--json", "--profile", "stripes")

    (result,) = ran.lines
    assert ran.status == 1
    assert "lost.jpg: there is no such file" in ran.err
    assert "role column" in result["validation"]
    assert [result[key] for key in ("queries", "top1", "top5", "top10", "mAP")] == [4, 75, 75, 75, 75]
    assert result["cmc"] == [75] * 10


def test_a_catalog_says_how_it_was_validated(resight, herd_catalog):
    ran = resight("evaluate", "--catalog", herd_catalog.folder, "--method", "embedding")
    lines = dict(line.split(maxsplit=1) for line in ran.out.splitlines())
    assert ran.status == 0
    assert (lines["Method"], lines["Individuals"], lines["Top-5"]) == (
        "embedding",
        "4",
        "100.0% (95% interval 100.0 to 100.0)",
    )
    assert lines["Validation"].startswith("held out")
    assert {"Top-1", "Top-10", "mAP", "CMC"} <= set(lines)
