"""Analyses of a reference and of runs. Each reveals the reference, so it is as secret as the reference is.

They take what `KIND.read_reference` and `KIND.read_run` return, a view, and the name of a matching rule. Terms are
spelled as people wrote them, and no result depends on the order of a file's lines.
"""
