"""Words that only pass a verdict. Topics of praise or complaints are found without them."""

# Model-written. "Dirty" and "slow" are not here, since they say what is wrong.
_WORDS = """
amazing awesome beautiful best better brilliant decent delightful enjoy enjoyable excellent
exceptional fabulous fantastic favorite favourite fine glad good great happy highly ideal impressed
impressive incredible like love lovely nice okay outstanding perfect perfectly pleasant pleased
positive satisfied superb terrific thank thanks wonderful wow
average nightmare recommend
annoying appalling awful bad badly complain complaint criticism disappoint disappointed
disappointing disappointment downside drawback dreadful fault frustrating hate horrible issue lack
lacking mediocre minor negative pathetic poor poorly problem quibble ridiculous rubbish sad sadly
shame sorry terrible trouble unacceptable unfortunately unhappy useless worse worst wrong
absolutely bit definitely especially expect extremely feel little lot need overall pretty quite
rather really slightly somewhat thing think totally want wish
"""
VERDICTS = (*_WORDS.split(), "a bit", "a little", "a lot")
