"""The preview of how a table was understood."""

ROWS = "a,b\n1,2\n2,3\n3,5\n4,4\n-200,1\n-200,2\n5,-999\n"


def test_a_far_value_is_named_and_can_be_set_as_missing(launch, tmp_path):
    (tmp_path / "t.csv").write_text(ROWS)
    user = launch(tmp_path / "t.csv")
    assert "-200 repeats in a" in user.reads("data_notes")
    user.click("check_reading")
    assert "-999 in b was taken for a missing value" in user.reads("reading_problem")
    user.choose("missing", "-200")
    user.click("use_reading")
    assert user.frame.data.x.tolist() == [[1, 2], [2, 3], [3, 5], [4, 4]]

    user.click("check_reading")
    user.choose("missing", "None")
    user.click("use_reading")
    assert len(user.frame.data) == 7
