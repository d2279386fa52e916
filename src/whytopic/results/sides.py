"""The names of sentiments, and of their two sides."""

# A sentiment's position is a bit set, so that of several mentions is the union of theirs.
NEUTRAL, NEGATIVE, POSITIVE, MIXED = SENTIMENTS = ("neutral", "negative", "positive", "mixed")
COMPLAINT_BIT, PRAISE_BIT, UNJUDGED = 1, 2, 4

PRAISE, COMPLAINTS = "praise", "complaints"
SIDES = {PRAISE: PRAISE_BIT, COMPLAINTS: COMPLAINT_BIT}
