from django.core.management import execute_from_command_line

from campaign.cli.startup import load_site


def main(words: list[str]) -> int:
    load_site()
    execute_from_command_line(["joute manage", *words])
    return 0
