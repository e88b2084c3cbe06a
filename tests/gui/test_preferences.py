import subprocess
import sys

import pytest

from cghdesk.workflow.preferences import Preferences


def set_in_another_run(key, value):
    program = f"from cghdesk.workflow.preferences import Preferences; Preferences().set({key!a}, {value!a})"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_what_was_set_just_before_the_end_is_kept():
    set_in_another_run("analyst", "Zoë")
    set_in_another_run("hidden", ["genes"])
    assert (Preferences().get("analyst", ""), Preferences().get("hidden", [])) == ("Zoë", ["genes"])


@pytest.mark.parametrize("content", ['{"theme": "da', "[1]", '{"theme": 3}'])
def test_a_damaged_file_gives_the_defaults(content, user_home):
    (user_home / "preferences.json").write_text(content)
    assert Preferences().get("theme", "system") == "system"
