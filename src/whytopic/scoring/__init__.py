"""The weight table that every model is, and its one scorer.

score = baseline + sum over the text's concepts of scale * f(count) * weight
"""
