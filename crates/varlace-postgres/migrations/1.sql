-- In each table, `sealed` is encrypted, and bound to the row's other columns.

-- One row for each environment. A writer locks it, so writes to an environment come one by one.
CREATE TABLE varlace_environments (
    id text PRIMARY KEY,
    revision bigint NOT NULL,
    -- Drawn anew at each write. After a restore, the same revision may be another state.
    stamp bigint NOT NULL,
    sealed text NOT NULL
);

CREATE TABLE varlace_services (
    environment text NOT NULL REFERENCES varlace_environments ON DELETE CASCADE,
    name text NOT NULL,
    sealed text NOT NULL,
    PRIMARY KEY (environment, name)
);

CREATE TABLE varlace_variables (
    environment text NOT NULL REFERENCES varlace_environments ON DELETE CASCADE,
    -- Empty in the shared tier.
    service text NOT NULL,
    -- `shared`, `file` or `variables`.
    tier text NOT NULL,
    key text NOT NULL,
    sealed text NOT NULL,
    PRIMARY KEY (environment, service, tier, key)
);

-- The way to each revision, and the way back. These hold old secrets.
CREATE TABLE varlace_deltas (
    environment text NOT NULL REFERENCES varlace_environments ON DELETE CASCADE,
    revision bigint NOT NULL,
    sealed text NOT NULL,
    PRIMARY KEY (environment, revision)
);

CREATE TABLE varlace_audit (
    environment text NOT NULL REFERENCES varlace_environments ON DELETE CASCADE,
    revision bigint NOT NULL,
    request text NOT NULL,
    author text NOT NULL,
    at timestamptz NOT NULL,
    -- The number of the review that it commits, if any.
    review bigint,
    sealed text NOT NULL,
    PRIMARY KEY (environment, revision),
    UNIQUE (environment, request)
);
CREATE UNIQUE INDEX ON varlace_audit (environment, review) WHERE review IS NOT NULL;

-- The staged change sets that wait for their review.
CREATE TABLE varlace_reviews (
    environment text NOT NULL REFERENCES varlace_environments ON DELETE CASCADE,
    number bigint NOT NULL,
    request text NOT NULL,
    author text NOT NULL,
    at timestamptz NOT NULL,
    sealed text NOT NULL,
    PRIMARY KEY (environment, number),
    UNIQUE (environment, request)
);
