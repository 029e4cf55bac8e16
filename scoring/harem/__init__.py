from scoring.harem.kind import Harem

KIND = Harem()
