"""A whole kind of task in one package: guess a number. test_extension.py installs it as scoring/guess."""

from scoring.formats.text import read_lines
from scoring.kinds.contract import Kind, Measure, Metric, ReferenceRole, View
from scoring.kinds.options import Option, Scope
from scoring.notes import refusal

DISTANCE = Metric("distance", "Distance", is_rate=False, higher_is_better=False)


class Guess(Kind):
    name, label, description, run_help, version = "guess", "Guess", "Guess the number.", "One number.", 1
    reference_roles = (ReferenceRole("gold", "The number", "One number."),)
    headline = Measure("plain", "Plain", "How far off the guess is.", (DISTANCE,), DISTANCE)
    measures = (headline,)
    options = (Option("squared", "Squared", "Square the distance.", Scope.MEASURE, bool, False),)

    def read_reference(self, files, options, notes):
        return self.read_run(files["gold"][0], options, notes)

    def read_run(self, source, options, notes):
        line = read_lines(source, notes)[0]
        if not line.isdecimal():
            raise refusal("not-a-number", "Write a whole number.", source.name, 1)
        return int(line)

    def views(self, reference):
        return [View("all", "All")]

    def score(self, reference, run, views, options):
        return {"all": {"plain.distance": abs(run - reference) ** (2 if options["squared"] else 1)}}


KIND = Guess()
