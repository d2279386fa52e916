"""Bounds on what a client may ask for."""

REQUEST_BYTES = 20_000_000
CONNECTIONS = 512
THREADS = 8  # requests that are worked on at once; the rest wait their turn
CLASSIFIERS = 16  # kept ready, one for each set of labels and settings

TEXT_CHARACTERS = 200_000
BATCH_TEXTS = 10_000
RANKS = 100  # in one text's ranking
LABELS = 300
LABEL_CHARACTERS = 200
DESCRIPTION_CHARACTERS = 2_000
WORDS = 200  # in any list of words, relations or columns
ZESTE_CHARACTERS = 2_000_000  # a text's length times its labels, since each label repeats it

UPLOAD_MEGABYTES = 200
WORKERS = 4  # projects that are worked on at once
JOB_SECONDS = 1_800
STORED_FITS = 3  # of each kind in a project; to undo back to an older one fits it again
TOPICS = 300
CORRECTIONS = 5_000
MOVED_TEXTS = 2_000  # that are listed for an edit

FETCH_BYTES = 5_000_000
FETCH_SECONDS = 15
FETCH_REDIRECTS = 5
FETCHES = 2
