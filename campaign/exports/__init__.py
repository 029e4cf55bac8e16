"""The files that the pages, the API and the commands give out."""
