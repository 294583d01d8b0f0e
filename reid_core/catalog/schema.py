"""The record's tables. Rows are marked deleted, never removed, so that every action can be undone."""

_FIRST = """
CREATE TABLE settings (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    uid TEXT NOT NULL,
    profile TEXT NOT NULL,
    model TEXT NOT NULL,
    fit TEXT,  -- the active file under fits/
    version INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    suffix TEXT NOT NULL,
    file TEXT NOT NULL,  -- the name it came with
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    taken TEXT,
    latitude REAL,
    longitude REAL,
    waiting_labels TEXT,  -- JSON: what its source said, kept while no animal is found in it
    deleted INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE masks (  -- never changed: an edit adds a row
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,  -- of the photo's content and the mask's; names the animal in the gallery
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    origin TEXT NOT NULL,
    confidence REAL NOT NULL,
    png BLOB NOT NULL
);
CREATE TABLE individuals (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    sex TEXT,
    now INTEGER REFERENCES individuals,  -- set on a former name: who goes by it since a rename or a merge
    deleted INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX individuals_by_key ON individuals (key) WHERE NOT deleted;
CREATE INDEX individuals_by_now ON individuals (now);
CREATE TABLE animals (
    id INTEGER PRIMARY KEY,
    photo_id INTEGER NOT NULL REFERENCES photos,
    mask_id INTEGER NOT NULL REFERENCES masks,
    individual_id INTEGER REFERENCES individuals,
    unsure INTEGER NOT NULL DEFAULT 0,  -- someone looked and could not tell
    mask_checked INTEGER NOT NULL DEFAULT 0,
    flag TEXT,  -- why it needs a look
    side TEXT,
    species TEXT,
    encounter TEXT,
    date TEXT,
    place TEXT,
    notes TEXT,
    extra TEXT NOT NULL DEFAULT '{}',  -- JSON: the other columns of its table
    deleted INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX animals_by_photo ON animals (photo_id);
CREATE INDEX animals_by_individual ON animals (individual_id);
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    summary TEXT NOT NULL,
    author TEXT NOT NULL,
    time TEXT NOT NULL,  -- UTC
    undoes INTEGER REFERENCES actions
);
CREATE INDEX actions_by_undoes ON actions (undoes);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    action_id INTEGER NOT NULL REFERENCES actions,
    table_name TEXT NOT NULL,
    row_id INTEGER NOT NULL,
    field TEXT NOT NULL,
    old,
    new
);
CREATE INDEX changes_by_action ON changes (action_id);
CREATE INDEX changes_by_row ON changes (table_name, row_id);
CREATE TABLE jobs (  -- one is waiting while requested > finished
    kind TEXT PRIMARY KEY,
    requested INTEGER NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL DEFAULT 0,
    error TEXT
);
INSERT INTO jobs (kind) VALUES ('gallery');
CREATE TABLE label_studio_link (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    server TEXT NOT NULL,  -- an address, or 'managed'; never a token
    project INTEGER,
    project_made TEXT,  -- tells the project from another server's with the same number
    cursor TEXT  -- the server's time up to which changes have been noticed
);
CREATE TABLE label_studio_tasks (
    id INTEGER PRIMARY KEY,  -- the server's
    photo_id INTEGER REFERENCES photos,  -- NULL for a task that someone else added
    updated TEXT,  -- the server's time of the last change that was read
    shown TEXT,  -- the animals as last sent; NULL when they must be sent again
    candidates TEXT NOT NULL DEFAULT '{}',  -- JSON: for each animal, the ids of those most like it
    caption TEXT
);
CREATE TABLE label_studio_bases (  -- what an annotator started from
    edition TEXT NOT NULL,
    annotation TEXT NOT NULL,  -- empty for the edition as sent; else as this annotation was last read
    photo_id INTEGER NOT NULL REFERENCES photos,
    regions TEXT NOT NULL,  -- JSON
    PRIMARY KEY (edition, annotation)
);
CREATE INDEX label_studio_bases_by_photo ON label_studio_bases (photo_id);
CREATE TABLE label_studio_questions (  -- an annotator's change that waits for a person's choice
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    photo_id INTEGER NOT NULL REFERENCES photos,
    annotation TEXT NOT NULL,
    annotator TEXT NOT NULL,
    field TEXT NOT NULL,
    base TEXT NOT NULL,  -- JSON: the region before the change
    theirs TEXT NOT NULL  -- JSON: and after it
);
CREATE VIEW live_animals AS
    SELECT animals.*, photos.digest, photos.suffix, photos.file, individuals.name AS individual, individuals.sex,
        masks.key, masks.x, masks.y, masks.width, masks.height, masks.origin, masks.confidence
    FROM animals JOIN photos ON photos.id = photo_id JOIN masks ON masks.id = mask_id
    LEFT JOIN individuals ON individuals.id = individual_id
    WHERE NOT animals.deleted AND NOT photos.deleted;
"""

_SECOND = """
ALTER TABLE settings ADD COLUMN segmenter TEXT NOT NULL DEFAULT 'sam';
ALTER TABLE settings ADD COLUMN threshold REAL NOT NULL DEFAULT 0.5;
ALTER TABLE settings ADD COLUMN extent TEXT NOT NULL DEFAULT 'part';
ALTER TABLE settings ADD COLUMN gallery TEXT;  -- an s3:// address; NULL for the catalog's own folder
ALTER TABLE masks ADD COLUMN trace BLOB;  -- a fin's trailing edge, if a person corrected it
CREATE TABLE models (  -- of each name, the newest that is not deleted is in use
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    file TEXT NOT NULL,  -- under models/
    validation TEXT NOT NULL,
    score REAL NOT NULL,
    untrained_score REAL NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0
);
ALTER TABLE animals ADD COLUMN quality INTEGER;  -- of the photo, by a person: 1 poor to 3 good
ALTER TABLE animals ADD COLUMN distinctiveness INTEGER;  -- of the marks, likewise
ALTER TABLE animals ADD COLUMN unidentifiable INTEGER NOT NULL DEFAULT 0;  -- no one could ever tell
CREATE TABLE judgements (  -- two animals that a person compared, and did not take for one
    id INTEGER PRIMARY KEY,
    first_id INTEGER NOT NULL REFERENCES animals,  -- the lower id
    second_id INTEGER NOT NULL REFERENCES animals,
    verdict TEXT NOT NULL CHECK (verdict IN ('different', 'unsure')),
    deleted INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX judgements_by_first ON judgements (first_id);
CREATE INDEX judgements_by_second ON judgements (second_id);
CREATE TABLE review_searches (  -- worked out ahead for an unnamed animal; can always be made again
    key TEXT NOT NULL,  -- its mask's
    among_unnamed INTEGER NOT NULL,  -- whether the other unnamed animals were searched too
    revision INTEGER NOT NULL,  -- of the record, as it was searched
    fit TEXT NOT NULL,  -- empty for an uncalibrated one
    calibration TEXT,  -- JSON
    probability REAL NOT NULL,  -- of the best individual
    found BLOB NOT NULL,  -- animals' ids and scores, the best first
    PRIMARY KEY (key, among_unnamed)
);
CREATE TABLE review_claims (  -- who has been dealt an animal
    animal_id INTEGER PRIMARY KEY,
    holder TEXT NOT NULL,
    until REAL NOT NULL  -- seconds since 1970
);
CREATE TABLE vouched_names (  -- the hunt doubted this animal's name, and a person found it right
    id INTEGER PRIMARY KEY,
    animal_id INTEGER NOT NULL REFERENCES animals,
    individual_id INTEGER NOT NULL REFERENCES individuals,
    kind TEXT NOT NULL,  -- of the doubt
    deleted INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE second_opinions (  -- on an encounter, given without seeing its name
    id INTEGER PRIMARY KEY,
    animal_id INTEGER NOT NULL REFERENCES animals,  -- one of the encounter's
    decider TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    verdict TEXT NOT NULL CHECK (verdict IN ('agrees', 'differs', 'unsure')),
    named_id INTEGER NOT NULL REFERENCES individuals,  -- the first answer
    match_id INTEGER REFERENCES animals,  -- the one that the reviewer took it for; NULL for none of those shown
    settled INTEGER NOT NULL DEFAULT 0,
    deleted INTEGER NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE imports (  -- jobs that outlive their process, each kept until it is dismissed
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    request TEXT NOT NULL,  -- JSON: the source, and how to read it
    title TEXT NOT NULL,
    author TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'running',  -- or stopped, failed or finished
    error TEXT,
    action_id INTEGER REFERENCES actions,
    stage TEXT NOT NULL DEFAULT 'Waiting to start',
    done INTEGER NOT NULL DEFAULT 0,
    total INTEGER NOT NULL DEFAULT 0,
    seconds_left REAL
);
CREATE TABLE import_files (  -- what became of each file, written together with its photo
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    key TEXT NOT NULL,  -- of its name and labels
    file TEXT NOT NULL,
    digest TEXT,
    photos INTEGER NOT NULL,
    animals INTEGER NOT NULL,
    already_there INTEGER NOT NULL,
    no_animal INTEGER NOT NULL,
    flagged INTEGER NOT NULL,
    failure TEXT
);
CREATE INDEX import_files_by_import ON import_files (import_id);
"""

# Each brings a record from the format before to the next; a new record takes them all. A released one never changes.
MIGRATIONS = (_FIRST, _SECOND)
FORMAT_VERSION = len(MIGRATIONS)
