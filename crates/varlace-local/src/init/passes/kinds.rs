//! How each kind of database is known: by its image, its data, and the words in its clients' keys.

use varlace::Kind;

use super::hosts::names_a_host;

pub(super) struct Marks {
    name: &'static str,
    /// The last part of an image's name.
    images: &'static [&'static str],
    /// Where the image keeps its data, if no other does there.
    folder: Option<&'static str>,
    /// In a key, or in a URL's scheme.
    pub(super) words: &'static [&'static str],
}

pub(super) const KINDS: [Marks; 4] = [
    Marks {
        name: "postgres",
        images: &[
            "postgres",
            "postgresql",
            "postgres-ssl",
            "postgis",
            "pgvector",
            "timescaledb",
            "timescaledb-ha",
        ],
        folder: Some("/var/lib/postgresql"),
        words: &["PG", "POSTGRES", "POSTGRESQL", "POSTGRESDB", "PGSQL", "PSQL", "POSTGIS"],
    },
    Marks {
        name: "mysql",
        images: &["mysql", "mysql-server", "mariadb", "percona", "percona-server"],
        folder: Some("/var/lib/mysql"),
        words: &["MYSQL", "MARIADB"],
    },
    Marks {
        name: "mongo",
        images: &["mongo", "mongodb"],
        folder: Some("/data/db"),
        words: &["MONGO", "MONGODB"],
    },
    Marks {
        name: "redis",
        images: &["redis", "redis-stack", "redis-stack-server", "valkey", "keydb"],
        folder: None,
        words: &["REDIS", "REDISS", "VALKEY", "CACHE"],
    },
];

/// The kind of a service with this image, volumes at `folders`, and these variables.
pub(crate) fn kind_of(image: Option<&str>, folders: &[&str], keys: &[&str]) -> Kind {
    let image = image.unwrap_or_default().to_ascii_lowercase();
    let name = image.split('@').next().and_then(|name| name.rsplit('/').next()?.split(':').next());
    let name = name.unwrap_or_default();
    let is_its_image = |kind: &&Marks| kind.images.contains(&name);
    let keeps_its_data = |kind: &&Marks| {
        kind.folder.is_some_and(|own| folders.iter().any(|folder| folder.starts_with(own)))
    };
    // `postgres-partman` is one. `postgres-backup` has a password too, and a host to use it on.
    let is_built_on_it = |kind: &&Marks| {
        name.split('-').any(|word| kind.images.contains(&word))
            && keys.iter().any(|key| kind.is_own_password(key))
            && !keys.iter().any(|key| names_a_host(key))
    };
    let kinds = || KINDS.iter();
    let kind = kinds()
        .find(is_its_image)
        .or_else(|| kinds().find(keeps_its_data))
        .or_else(|| kinds().find(is_built_on_it));
    kind.map_or(Kind::App, |kind| Kind::Database(kind.name.to_owned()))
}

impl Marks {
    pub(super) fn of(kind: &Kind) -> Option<&'static Self> {
        KINDS.iter().find(|marks| matches!(kind, Kind::Database(name) if name == marks.name))
    }

    /// Whether the image reads this key as a password, as it does `MYSQL_ROOT_PASSWORD`.
    pub(super) fn is_own_password(&self, key: &str) -> bool {
        let is_switch = ["EMPTY", "RANDOM", "ONETIME"].iter().any(|word| key.contains(word));
        let first = key.split('_').next().unwrap_or_default();
        key.ends_with("_PASSWORD") && first != "PG" && self.words.contains(&first) && !is_switch
    }

    /// Whether a text, such as the start of a key, has a word for this kind, or for any that keeps tables.
    pub(super) fn is_named_in(&self, text: &str) -> bool {
        let is_general = |word: &str| {
            self.folder.is_some() && ["DB", "DATABASE", "DATASOURCE", "SQL"].contains(&word)
        };
        let text = text.to_ascii_uppercase();
        text.split(|c: char| !c.is_ascii_alphabetic())
            .any(|word| self.words.contains(&word) || is_general(word))
    }
}
