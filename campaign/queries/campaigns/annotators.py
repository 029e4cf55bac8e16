from campaign.models import Annotator, Campaign, ReferenceFile, Track


def annotated_tracks(campaign: Campaign) -> list[Track]:
    return [track for track in campaign.tracks.all() if track.annotator_role]


def lists_of(track: Track) -> dict[str, ReferenceFile]:
    """Return the annotators' lists on the track's latest board, by initials."""
    board, role = track.boards.last(), track.annotator_role
    files = board.files.filter(role=role.name) if board and role else []
    # If an earlier release kept two copies of a list, the one with the longer name votes.
    return {file.initials: file for file in sorted(files, key=lambda file: (file.initials, len(file.file_name)))}


def has_list(campaign: Campaign, initials: str) -> bool:
    return any(initials in lists_of(track) for track in annotated_tracks(campaign))


def former_initials(annotator: Annotator) -> str:
    """Return the initials under which this person handed in lists before they were removed, if any."""
    former = annotator.campaign.former_annotators.filter(user=annotator.user).values_list("initials", flat=True)
    return next((initials for initials in former if has_list(annotator.campaign, initials)), "")
