"""CSTM's human evaluation, as a kit: forms for raters, and the scoring of their answers."""
