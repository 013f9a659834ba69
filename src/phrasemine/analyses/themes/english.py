"""English words that any collection may use, and that name no subject."""

# They judge a thing as a whole. "Rude" and "slow" say what is wrong, so they are not here.
PRAISE = """good great excellent amazing awesome wonderful fantastic fabulous superb outstanding
    terrific brilliant perfect best better nice lovely fine incredible exceptional phenomenal
    love loved loves loving enjoy enjoyed enjoyable liked pleased pleasant pleasure happy satisfied
    impressed favorite favourite recommend recommended worth worthwhile masterpiece gem decent"""
BLAME = """bad terrible awful horrible horrid horrendous dreadful atrocious abysmal worst worse poor
    poorly lousy mediocre disappointed disappointing disappointment disappoint unhappy dissatisfied
    unimpressed unpleasant unacceptable hate hated waste wasted avoid sucks sucked crap garbage
    rubbish trash pathetic ridiculous nightmare regret"""
# They go with a verdict, and make no subject of it: "overall a great experience".
AROUND_VERDICTS = """again overall experience definitely highly absolutely totally completely truly
    simply certainly place time money future anywhere elsewhere somewhere next return returning
    expect expected expectations seen see watch watching life"""
# With a negation they are a verdict: "never again".
RETURNING = "again return returning back"
# They may stand inside a phrase, or close it: "lack of sleep", "check in".
INSIDE_PHRASES = "of"
CLOSING_PHRASES = "in"
OPENING_PHRASES = "too how"
CONTRASTS = "but however although though whereas"
