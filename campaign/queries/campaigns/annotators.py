from campaign.models import Campaign, ReferenceFile, Track


def annotated_tracks(campaign: Campaign) -> list[Track]:
    return [track for track in campaign.tracks.all() if track.annotator_role]


def lists_of(track: Track) -> dict[str, ReferenceFile]:
    """Return the annotators' lists on the track's latest board, by initials."""
    board, role = track.boards.last(), track.annotator_role
    files = board.files.filter(role=role.name) if board and role else []
    return {file.initials: file for file in sorted(files, key=lambda file: file.initials)}
