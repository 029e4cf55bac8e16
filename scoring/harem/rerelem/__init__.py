from scoring.harem.rerelem.kind import Rerelem

KIND = Rerelem()
