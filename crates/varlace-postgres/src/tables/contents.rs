//! `varlace_services` and `varlace_variables`: the newest state.

use tokio_postgres::types::ToSql;
use varlace::{Environment, Settings};

use super::table::{SERVICES, Table, VARIABLES, address_of, columns_of};
use super::{Sealer, Tables};
use crate::request::check_name;
use crate::state::RowChange;
use crate::{Error, Fault, Row};

/// The most bytes of a service's name, and of a key.
const NAME_LIMIT: usize = 1_024;
/// The most rows in one statement.
const BATCH: usize = 1_000;

const PUT_SERVICES: &str =
    "INSERT INTO varlace_services SELECT $1, * FROM unnest($2::text[], $3::text[])
    ON CONFLICT (environment, name) DO UPDATE SET sealed = excluded.sealed";
const PUT_VARIABLES: &str = "INSERT INTO varlace_variables
    SELECT $1, * FROM unnest($2::text[], $3::text[], $4::text[], $5::text[])
    ON CONFLICT (environment, service, tier, key) DO UPDATE SET sealed = excluded.sealed";

/// An environment's rows as they were selected, still sealed.
pub(crate) struct Contents {
    sealer: Sealer,
    empty: Environment,
    services: Vec<tokio_postgres::Row>,
    variables: Vec<tokio_postgres::Row>,
}

impl Tables<'_> {
    pub(crate) async fn contents(&self) -> Result<Contents, Error> {
        Ok(Contents {
            sealer: self.sealer.clone(),
            empty: self.head.empty_environment(),
            services: self.all_of(&SERVICES).await?,
            variables: self.all_of(&VARIABLES).await?,
        })
    }

    pub(crate) async fn write_contents(&self, changes: &[RowChange<'_>]) -> Result<(), Error> {
        check_row_names(changes)?;
        for batch in changes.chunks(BATCH) {
            let of_services = batch.iter().filter(|change| matches!(change.row, Row::Service(_)));
            self.write(&SERVICES, PUT_SERVICES, of_services.collect()).await?;
            let of_variables = batch.iter().filter(|change| matches!(change.row, Row::Variable(_)));
            self.write(&VARIABLES, PUT_VARIABLES, of_variables.collect()).await?;
        }
        Ok(())
    }

    async fn all_of(&self, table: &Table) -> Result<Vec<tokio_postgres::Row>, Error> {
        let Table { name, columns, .. } = table;
        let select = format!("SELECT {columns}, sealed FROM {name} WHERE environment = $1");
        self.query(&select, &[&self.environment]).await
    }

    /// `put` takes an array for each column.
    async fn write(
        &self,
        table: &Table,
        put: &str,
        changes: Vec<&RowChange<'_>>,
    ) -> Result<(), Error> {
        let mut arrays: Vec<Vec<String>> = Vec::new();
        let mut gone = Vec::new();
        for change in changes {
            let mut columns = columns_of(&change.row);
            let Some(content) = change.new else {
                gone.push(columns);
                continue;
            };
            columns.push(self.sealer.seal(&self.head.key, table, &columns, &content)?);
            arrays.resize_with(columns.len(), Vec::new);
            arrays.iter_mut().zip(columns).for_each(|(array, column)| array.push(column));
        }
        self.delete(table, &gone).await?;
        if arrays.is_empty() {
            return Ok(());
        }
        let mut parameters: Vec<&(dyn ToSql + Sync)> = vec![&self.environment];
        for array in &arrays {
            parameters.push(array);
        }
        self.execute(put, &parameters).await
    }

    async fn delete(&self, table: &Table, rows: &[Vec<String>]) -> Result<(), Error> {
        let Table { name, key, given_key, .. } = table;
        let delete =
            format!("DELETE FROM {name} WHERE environment = $1 AND ({key}) = ({given_key})");
        let mut calls = Vec::new();
        for columns in rows {
            calls.push(vec![&self.environment as &(dyn ToSql + Sync), columns]);
        }
        self.execute_each(&delete, &calls).await
    }
}

/// Fails for a name that the tables cannot hold.
pub(crate) fn check_row_names(changes: &[RowChange<'_>]) -> Result<(), Error> {
    for change in changes {
        match &change.row {
            Row::Service(name) => check_name("a service's name", name, NAME_LIMIT)?,
            Row::Variable(address) => check_name("a variable's key", &address.key, NAME_LIMIT)?,
            _ => {}
        }
    }
    Ok(())
}

/// Nobody knows whether it was meant to have the shared secrets.
fn blank() -> Settings {
    let mut settings = Settings::default();
    settings.inherit = false;
    settings
}

impl Contents {
    /// The environment, and the errors of the rows that do not open. Such a variable is left out, and
    /// such a service has blank settings.
    pub(crate) fn open(self) -> Result<(Environment, Vec<Error>), Error> {
        let Self { sealer, empty: mut environment, services, variables } = self;
        let mut errors = Vec::new();
        for row in services {
            let columns: Vec<String> = row.try_get(0)?;
            let settings = sealer.open::<Settings>(&SERVICES, &columns, row.try_get(1)?);
            let settings =
                settings.map_err(|error| errors.push(error)).unwrap_or_else(|()| blank());
            environment.insert_service(columns.concat(), settings.into());
        }
        for row in variables {
            let columns: Vec<String> = row.try_get(0)?;
            let variable = match sealer.open(&VARIABLES, &columns, row.try_get(1)?) {
                Ok(variable) => variable,
                Err(error) => {
                    errors.push(error);
                    continue;
                }
            };
            let address = address_of(&columns);
            if let Some(name) = address.service().filter(|name| environment.service(name).is_none())
            {
                errors.push(sealer.damaged(Row::Service(name.into()), Fault::Missing));
                environment.insert_service(name, blank().into());
            }
            environment.put(&address, variable);
        }
        Ok((environment, errors))
    }
}
