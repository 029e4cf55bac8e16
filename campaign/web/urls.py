from django.urls import URLPattern, URLResolver, include, path

from campaign.web.views import (
    accounts,
    campaigns,
    home,
    invitations,
    leaderboards,
    phases,
    runs,
    systems,
    teams,
    tracks,
)

organising = [
    path("", campaigns.organise, name="organise"),
    path("settings/", campaigns.edit, name="edit_campaign"),
    path("open/", campaigns.open_, name="open_campaign"),
    path("archive/", campaigns.archive, name="archive_campaign"),
    path("delete/", campaigns.delete, name="delete_campaign"),
    path("organisers/", campaigns.organisers, name="organisers"),
    path("organisers/<int:user_id>/remove/", campaigns.remove_organiser, name="remove_organiser"),
    path("phases/new/", phases.edit, name="new_phase"),
    path("phases/<int:phase_id>/", phases.edit, name="edit_phase"),
    path("phases/<int:phase_id>/delete/", phases.delete, name="delete_phase"),
    path("teams/", teams.admit, name="admit_teams"),
    path("teams/<int:team_id>/admit/", teams.decide, {"admit": True}, name="admit_team"),
    path("teams/<int:team_id>/refuse/", teams.decide, {"admit": False}, name="refuse_team"),
    path("new-track/", tracks.choose_kind, name="choose_kind"),
    path("new-track/<slug:kind_name>/", tracks.new, name="new_track"),
    path("tracks/<slug:track_slug>/", tracks.edit, name="edit_track"),
    path("tracks/<slug:track_slug>/delete/", tracks.delete, name="delete_track"),
    path("tracks/<slug:track_slug>/reference/<int:file_id>/", tracks.reference_file, name="reference_file"),
    path("tracks/<slug:track_slug>/files/", tracks.files, name="track_files"),
    path("tracks/<slug:track_slug>/files/<int:file_id>/remove/", tracks.remove_file, name="remove_track_file"),
]

in_team = [
    path("", teams.detail, name="team"),
    path("edit/", teams.edit, name="edit_team"),
    path("members/<int:user_id>/remove/", teams.remove_member, name="remove_member"),
    path("systems/new/", systems.new, name="new_system"),
    path("systems/<int:system_id>/", systems.edit, name="edit_system"),
    path("systems/<int:system_id>/delete/", systems.delete, name="delete_system"),
    path("systems/<int:system_id>/versions/new/", systems.edit_version, name="new_version"),
    path("systems/<int:system_id>/versions/<int:version_id>/", systems.edit_version, name="edit_version"),
    path("runs/<int:number>/", runs.detail, name="run"),
    path("runs/<int:number>/status/", runs.detail, {"template": "runs/status.html"}, name="run_status"),
    path("runs/<int:number>/score-again/", runs.score_again, name="score_again"),
    path("runs/<int:number>/file/", runs.file, name="run_file"),
    path("runs/<int:number>/report.json", runs.report, name="run_report"),
]

in_campaign: list[URLPattern | URLResolver] = [
    path("", campaigns.front, name="campaign"),
    path("organise/", include(organising)),
    path("", include("campaign.web.challenge.urls")),
    path("register/", teams.register, name="register"),
    path("teams/", teams.listing, name="teams"),
    path("teams/<int:team_id>/", include(in_team)),
    path("invitations/<int:invitation_id>/revoke/", invitations.revoke, name="revoke_invitation"),
    path("runs/", runs.listing, name="runs"),
    path("tracks/<slug:track_slug>/", leaderboards.leaderboard, name="track"),
    path("tracks/<slug:track_slug>/leaderboard.<slug:extension>", leaderboards.export, name="leaderboard_export"),
    path("tracks/<slug:track_slug>/files/<int:file_id>/", tracks.file, name="track_file"),
    path("tracks/<slug:track_slug>/upload/", runs.upload, name="upload"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", home.healthz, name="healthz"),
    path("setup/<str:token>/", accounts.setup, name="setup"),
    path("accounts/profile/", accounts.profile, name="profile"),
    path("accounts/email/", accounts.change_email, name="account_email"),
    path("people/", accounts.people, name="people"),
    path("people/<int:user_id>/reset-link/", accounts.reset_link, name="reset_link"),
    path("invitations/<slug:token>/", invitations.answer, name="invitation"),
    path("campaigns/new/", campaigns.new, name="new_campaign"),
    path("c/<slug:slug>/", include(in_campaign)),
]
