from django.urls import URLPattern, URLResolver, include, path

from campaign.web.challenge.views import desk, entries, overview, results, reviews, test_sets, uploads

in_entry = [
    path("", entries.detail, name="entry"),
    path("describe/", entries.describe, name="describe_entry"),
    path("initials.<slug:extension>", entries.download, name="initials_file"),
    path("initials/publish/", entries.publish, name="publish_initials"),
    path("initials/<int:number>/", entries.initial, name="initial"),
    path("initials/<int:number>/delete/", entries.delete_initial, name="delete_initial"),
    path("desk/", desk.overview, name="desk"),
    path("desk/send/", desk.send, name="send_drafts"),
    path("desk/sheet.<slug:extension>", desk.sheet, name="writing_sheet"),
    path("desk/<int:number>/", desk.write, name="write"),
    path("desk/<int:number>/act/", desk.act, name="desk_action"),
    path("review/", reviews.card, name="review"),
    path("review/list/", reviews.listing, name="review_list"),
    path("review/sheet.<slug:extension>", reviews.sheet, name="review_sheet"),
    path("approved.<slug:extension>", results.approved_set, name="approved_set"),
    path("results/", results.overview, name="results"),
    path("results/<int:version_id>/", results.overview, name="version_results"),
    path("results/<int:version_id>/judge/", results.card, name="judge"),
    path("results/<int:version_id>/carry-over/", results.carry_over, name="carry_over"),
    path("results/<int:version_id>/results.<slug:extension>", results.download, name="results_file"),
    path("sets/", test_sets.detail, name="test_sets"),
    path("sets/<int:team_id>/", test_sets.detail, name="test_set"),
    path("sets/<int:team_id>/approved.txt", test_sets.approved_file, name="approved_file"),
    path("sets/<int:team_id>/<int:number>.txt", test_sets.version_file, name="version_file"),
    path("utterances/<int:utterance_id>/", test_sets.utterance, name="utterance"),
    path("upload/<slug:purpose>/", uploads.for_step, name="upload_step"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("progress/", overview.progress, name="progress"),
    path("work/", overview.work, name="work"),
    path("systems/<int:system_id>/", include(in_entry)),
    path("uploads/<int:import_id>/", uploads.detail, name="import"),
    path("uploads/<int:import_id>/apply/", uploads.apply, name="apply_import"),
    path("uploads/<int:import_id>/discard/", uploads.discard, name="discard_import"),
    path("uploads/<int:import_id>/<int:file_id>/file/", uploads.file, name="import_file"),
    path("organise/rules/", overview.rules, name="challenge_rules"),
    path("organise/pairings/", overview.pairings, name="challenge_pairings"),
    path("organise/past/", uploads.past, name="load_past"),
]
