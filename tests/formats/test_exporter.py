from streamlit.testing.v1 import AppTest

from annotations.review.grading import count_ungraded


def exporter(folder):
    from reid_core import Catalog
    from resight.workbench.parts.exporting import show_exporter

    show_exporter(Catalog(folder))


def test_what_was_left_out_is_shown_before_the_download(survey, tmp_path):
    app = AppTest.from_function(exporter, args=(survey.folder,), default_timeout=60).run()
    app.selectbox("export-format").set_value("mark").run()
    assert not app.get("download_button")
    app.button[0].click().run()
    assert "Left out 1 animal\u200b\\: no name" in app.markdown[-1].value and app.get("download_button")

    app.selectbox("export-format").set_value("secr").run()
    assert not app.get("download_button")
    assert "needs coordinates" in app.button[0].click().run().error[0].value

    app.selectbox("export-format").set_value("coco").run()
    app.text_input("export-save-to").set_value(str(tmp_path / "coco")).run()
    app.button[0].click().run()
    assert not app.exception and len(list((tmp_path / "coco/images").iterdir())) == 8


def test_animals_that_a_quality_filter_would_leave_out_can_be_graded_there(survey):
    app = AppTest.from_function(exporter, args=(survey.folder,), default_timeout=60).run()
    assert count_ungraded(survey) and "Grade them as suggested" not in [each.label for each in app.button]
    app.selectbox("export-quality").select_index(1).run()
    assert app.button[0].label == "Grade them as suggested"
    app.button[0].click().run()
    assert not app.exception and not app.error and count_ungraded(survey) == 0
    assert [each.label for each in app.button] == ["Prepare the export"]
