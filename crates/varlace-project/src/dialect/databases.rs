//! Database kinds: what to run, and the variables that a new one gets.

use std::collections::BTreeMap;

/// A kind of database. Its variables are in no dialect's syntax: each spells them its own way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Database {
    /// The container image.
    pub image: String,
    /// The port, unless the service has its own.
    pub port: u16,
    /// Where the image keeps its data.
    pub volume: String,
    /// A shell command to run in place of the image's own.
    pub command: Option<String>,
    /// The variables of a new service, by key.
    pub variables: BTreeMap<String, Vec<Piece>>,
    /// The keys that it reads only when its data directory is first made, also those that it starts without.
    pub read_once: Vec<String>,
}

/// A stretch of one of a database's variables.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Piece {
    /// Text without an expression.
    Text(String),
    /// A new secret of 24 letters and digits.
    Password,
    /// A reference to another variable of the database.
    Variable(String),
    /// The same, percent-encoded where the dialect can.
    UrlPart(String),
    /// The database's host name.
    Host,
    /// The database's port.
    Port,
}

impl Piece {
    /// Text without an expression.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// A reference to the variable `key`, percent-encoded where the dialect can.
    pub fn url_part(key: impl Into<String>) -> Self {
        Self::UrlPart(key.into())
    }

    /// `scheme://user:password@host:port/name`, with the variables that hold the password and the name.
    pub fn url(scheme: &str, user: Self, password_key: &str, name_key: Option<&str>) -> Vec<Self> {
        let mut url = vec![
            Self::text(format!("{scheme}://")),
            user,
            Self::text(":"),
            Self::url_part(password_key),
        ];
        url.extend([Self::text("@"), Self::Host, Self::text(":"), Self::Port]);
        url.extend(name_key.into_iter().flat_map(|key| [Self::text("/"), Self::url_part(key)]));
        url
    }
}

impl Database {
    /// A kind with no variables yet.
    pub fn new(image: impl Into<String>, port: u16, volume: impl Into<String>) -> Self {
        let (image, volume) = (image.into(), volume.into());
        Self {
            image,
            port,
            volume,
            command: None,
            variables: BTreeMap::new(),
            read_once: Vec::new(),
        }
    }

    /// Adds a variable.
    #[must_use]
    pub fn variable(mut self, key: &str, pieces: impl IntoIterator<Item = Piece>) -> Self {
        self.variables.insert(key.to_owned(), pieces.into_iter().collect());
        self
    }

    /// Adds a variable that the database reads only when its data directory is first made.
    #[must_use]
    pub fn first_start_variable(mut self, key: &str, piece: Piece) -> Self {
        self.read_once.push(key.to_owned());
        self.variable(key, [piece])
    }

    /// Adds keys that a new database lacks, and that it would read only at its first start.
    fn first_start_options(mut self, keys: &[&str]) -> Self {
        self.read_once.extend(keys.iter().map(|&key| key.to_owned()));
        self
    }

    /// `postgres`, `mysql`, `mongo` and `redis`.
    pub fn presets() -> BTreeMap<String, Self> {
        let (text, part, url) = (Piece::text, Piece::url_part, Piece::url);
        let postgres = Self::new("postgres:18-alpine", 5432, "/var/lib/postgresql")
            .first_start_variable("POSTGRES_USER", text("postgres"))
            .first_start_variable("POSTGRES_PASSWORD", Piece::Password)
            .first_start_variable("POSTGRES_DB", text("app"))
            .first_start_options(&["POSTGRES_INITDB_ARGS", "POSTGRES_HOST_AUTH_METHOD"])
            .variable(
                "DATABASE_URL",
                url("postgresql", part("POSTGRES_USER"), "POSTGRES_PASSWORD", Some("POSTGRES_DB")),
            );
        let mysql = Self::new("mysql:9", 3306, "/var/lib/mysql")
            .first_start_variable("MYSQL_ROOT_PASSWORD", Piece::Password)
            .first_start_variable("MYSQL_DATABASE", text("app"))
            .first_start_options(&["MYSQL_USER", "MYSQL_PASSWORD", "MYSQL_ROOT_HOST"])
            .variable(
                "MYSQL_URL",
                url("mysql", text("root"), "MYSQL_ROOT_PASSWORD", Some("MYSQL_DATABASE")),
            )
            .variable("DATABASE_URL", [Piece::Variable("MYSQL_URL".into())]);
        let (user, password) = ("MONGO_INITDB_ROOT_USERNAME", "MONGO_INITDB_ROOT_PASSWORD");
        let mongo = Self::new("mongo:8", 27017, "/data/db")
            .first_start_variable(user, text("mongo"))
            .first_start_variable(password, Piece::Password)
            .first_start_options(&["MONGO_INITDB_DATABASE"])
            .variable("MONGO_URL", url("mongodb", part(user), password, None));
        let mut redis = Self::new("redis:8-alpine", 6379, "/data")
            .variable("REDIS_PASSWORD", [Piece::Password])
            .variable("REDIS_URL", url("redis", text("default"), "REDIS_PASSWORD", None));
        // The entry point drops root and loads the image's modules only if it starts the server itself.
        redis.command = Some(
            r#"docker-entrypoint.sh redis-server --requirepass "$REDIS_PASSWORD" --appendonly yes"#
                .into(),
        );

        let kinds = [("postgres", postgres), ("mysql", mysql), ("mongo", mongo), ("redis", redis)];
        kinds.into_iter().map(|(name, kind)| (name.to_owned(), kind)).collect()
    }
}
