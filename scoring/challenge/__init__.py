"""The files of a challenge evaluation and the analysis of failures. A challenge ranks nothing, so it is not a Kind."""
