//! Writes a database kind's variables in the forms that the dialect has.

use varlace_ast::{Origin, Part, Produced};
use varlace_eval::ALPHANUMERIC;

use super::Draft;
use super::variables::UNSETTLED_HOST;
use crate::dialect::{Database, Endpoint, Piece};
use crate::{Address, Problem};

const PASSWORD_LENGTH: usize = 24;

impl Draft<'_> {
    pub(super) fn add_database_variables(&mut self, service: &str, database: &Database) {
        // The name was refused, and references that cannot be spelt would only repeat that.
        let Some(spelt) = self.dialect.syntax.spell_service(service) else { return };
        for (key, pieces) in &database.variables {
            let address = Address::new(Some(service), key);
            self.check_address(&address);
            let parts = pieces.iter().map(|piece| self.spell(piece, service, &spelt)).collect();
            match self.dialect.evaluator().assemble(parts) {
                Ok(stored) => self.store(address, self.dialect.variable(stored, false), false),
                Err(error) => self.refuse(Problem::written(&error).in_variable(&address)),
            }
        }
    }

    fn spell(&mut self, piece: &Piece, service: &str, spelt: &str) -> Part {
        let (dialect, syntax) = (self.dialect, &self.dialect.syntax);
        let reference = |key: &str, filter: Option<&str>| {
            let prefix = if syntax.own_keys && !key.contains('.') {
                String::new()
            } else {
                format!("{spelt}.")
            };
            let filter = filter.map(|filter| format!(" | {filter}")).unwrap_or_default();
            Part::Written(format!("${{{{ {prefix}{key}{filter} }}}}"))
        };
        let produced = |written: String, origin: Origin, result: String, secret: bool| {
            Part::Produced(Produced { written, origin, stored: result.clone(), result, secret })
        };
        let unsettled = |written: String, origin: Origin| {
            produced(written, origin, UNSETTLED_HOST.into(), false)
        };
        match (piece, dialect.key_of(Endpoint::Host), dialect.key_of(Endpoint::Port)) {
            (Piece::Text(text), ..) => Part::Written(text.clone()),
            (Piece::Variable(key), ..) => reference(key, None),
            (Piece::Host, Some(key), _) | (Piece::Port, _, Some(key)) => reference(key, None),
            (Piece::UrlPart(key), ..) => reference(key, dialect.url_filter()),
            (Piece::Host, None, _) => {
                unsettled(format!("${{{{ host({service}) }}}}"), Origin::Host(service.into()))
            }
            (Piece::Port, _, None) => {
                unsettled(UNSETTLED_HOST.into(), Origin::Port(service.into()))
            }
            (Piece::Password, ..) => {
                let call = format!("secret({PASSWORD_LENGTH})");
                let password = self.draws.text(PASSWORD_LENGTH, ALPHANUMERIC);
                produced(format!("${{{{ {call} }}}}"), Origin::Draw(call), password, true)
            }
        }
    }
}
