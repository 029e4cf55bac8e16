"""The forms that the pages, the API and the commands share."""
