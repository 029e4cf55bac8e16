import pytest

from campaign.config import plugins


@pytest.mark.parametrize("package", ["misspelt.site", "broken_site"])
def test_broken_site_package_is_logged_and_stops_no_other(outside_kinds, package, tmp_path, monkeypatch, caplog):
    (tmp_path / "broken_site").mkdir()
    (tmp_path / "broken_site/urls.py").write_text("import missing_dependency")
    monkeypatch.syspath_prepend(tmp_path)
    outside_kinds["topics"].site_package = package
    assert "campaign.challenge.urls" in [module.__name__ for module in plugins.modules("urls")]
    assert plugins.folders("locale") == []
    assert f"part of {package}" in caplog.text
