"""The Methods tab, on the user's own data."""


def test_it_says_which_rows_were_left_out(launch):
    user = launch("penguins", size=(1280, 720))
    user.controller.set_view(tab="methods", methods_on="own")
    user.wait()
    assert user.window.workspace.page.is_ready
    assert "lack a clustered value: 2" in user.reads("tab_notices")
