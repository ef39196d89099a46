"""How good a tagger is, where it goes wrong, and whether one is really better than another."""

from wordclass.evaluation.comparing import compare
from wordclass.evaluation.comparison import Comparison
from wordclass.evaluation.evaluating import evaluate
from wordclass.evaluation.scores import Scores

__all__ = ["Comparison", "Scores", "compare", "evaluate"]
