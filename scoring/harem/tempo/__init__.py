from scoring.harem.tempo.kind import Tempo

KIND = Tempo()
