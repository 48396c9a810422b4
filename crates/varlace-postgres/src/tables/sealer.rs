//! Seals a row's value, and binds it to its environment, its table and its other columns.

use serde::Serialize;
use serde::de::DeserializeOwned;
use varlace::seal::{Key, SealError, Sealed};

use super::table::Table;
use crate::{Error, Fault, Row};

#[derive(Clone)]
pub(crate) struct Sealer {
    environment: String,
    keys: Vec<Key>,
    salt: String,
}

impl Sealer {
    pub(super) fn new(environment: &str, keys: &[Key], salt: u128) -> Self {
        Self { environment: environment.into(), keys: keys.to_vec(), salt: salt.to_string() }
    }

    pub(super) fn seal(
        &self,
        key: &str,
        table: &Table,
        columns: &[String],
        value: &impl Serialize,
    ) -> Result<String, Error> {
        let found = self.keys.iter().find(|found| found.id() == key);
        let key = found.ok_or_else(|| self.missing_key((table.row)(columns), key.into()))?;
        let sealed = Sealed::new(value, key, &self.binding(table, columns));
        Ok(sealed.map_err(Error::system)?.to_string())
    }

    /// For a row that was selected as its table's `columns`, and then `sealed`.
    pub(super) fn open_row<T: DeserializeOwned>(
        &self,
        table: &Table,
        row: &tokio_postgres::Row,
    ) -> Result<T, Error> {
        let columns: Vec<String> = row.try_get(0)?;
        self.open(table, &columns, row.try_get(1)?)
    }

    pub(super) fn open<T: DeserializeOwned>(
        &self,
        table: &Table,
        columns: &[String],
        text: &str,
    ) -> Result<T, Error> {
        let row = || (table.row)(columns);
        let Ok(sealed) = text.parse::<Sealed>() else {
            return Err(self.damaged(row(), Fault::AlteredOrMoved));
        };
        sealed.open(&self.keys, &self.binding(table, columns)).map_err(|error| match error {
            SealError::WrongKey { id } => self.missing_key(row(), id),
            // The text is authentic, so it is what it holds that cannot be read.
            SealError::Malformed => self.damaged(row(), Fault::Newer),
            _ => self.damaged(row(), Fault::AlteredOrMoved),
        })
    }

    pub(crate) fn damaged(&self, row: Row, fault: Fault) -> Error {
        Error::Damaged { environment: self.environment.clone(), row, fault }
    }

    fn missing_key(&self, row: Row, key: String) -> Error {
        Error::MissingKey { environment: self.environment.clone(), row, key }
    }

    fn binding<'a>(&'a self, table: &Table, columns: &'a [String]) -> Vec<&'a str> {
        let salt = if table.is_salted { &self.salt } else { "" };
        let mut binding = vec![table.name, &self.environment, salt];
        binding.extend(columns.iter().map(String::as_str));
        binding
    }
}
