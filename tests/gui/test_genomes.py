from cghdesk.genome.catalogue import find_genome
from tests.genome.test_download import server  # noqa: F401


def test_a_genome_is_downloaded_when_asked_and_removed_again(user, server):  # noqa: F811
    manager = user.do("Genomes")
    manager.build.setCurrentText("toy")
    dialog = user.press(manager.buttons["Download…"])
    for provider, line in dialog.addresses.items():
        line.setText(getattr(server.providers, provider))
    assert "Tick what" in user.ok().problem.text()
    assert server.asked == []
    dialog.parts["bands"].setChecked(True)
    user.ok()
    assert find_genome("toy").has("cytobands")
    assert manager.about.text().startswith("toy, installed")
    user.press(manager.buttons["Remove"])
    user.answer("Remove")
    assert find_genome("toy") is None
