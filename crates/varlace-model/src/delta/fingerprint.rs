//! Tells one state of an environment from another.
//!
//! Stored deltas hold fingerprints, so the bytes that are hashed must never change. A new field is
//! hashed only where it is not at its default.

use std::fmt;
use std::hash::Hasher;

use serde::{Deserialize, Serialize};
use siphasher::sip128::{Hasher128, SipHasher13};
use varlace_ast::{Origin, Part};

use crate::{
    Declaration, Declarations, Edits, Environment, Mark, OutsideAddress, Service, Settings,
    Variable, Variables,
};

/// A hash of all of an environment, the same on every machine. As text it is 32 hex digits.
///
/// It guards against mistakes, and is no signature. It could confirm the guess of a secret, so
/// `Debug` does not print it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(try_from = "String", into = "String")]
pub struct Fingerprint(u128);

impl Fingerprint {
    /// It is a sum over the services, so that an edit changes only the terms that it touches.
    pub fn of(environment: &Environment) -> Self {
        let services = environment.services().map(|(name, service)| hash_service(name, service));
        Self(services.fold(hash_heading_and_shared(environment), u128::wrapping_add))
    }

    /// A hash of one variable.
    #[doc(hidden)]
    pub fn of_variable(variable: &Variable) -> Self {
        let mut bytes = Bytes::default();
        bytes.variable(variable);
        Self(bytes.hash())
    }

    /// A hash of one service's settings.
    #[doc(hidden)]
    pub fn of_settings(settings: &Settings) -> Self {
        let mut bytes = Bytes::default();
        bytes.settings(settings);
        Self(bytes.hash())
    }

    /// A hash of one declaration.
    #[doc(hidden)]
    pub fn of_declaration(declaration: &Declaration) -> Self {
        let mut bytes = Bytes::default();
        bytes.declaration(declaration);
        Self(bytes.hash())
    }

    /// That of `after`, if this is that of `before`.
    #[doc(hidden)]
    #[must_use]
    pub fn advanced(self, before: &Environment, after: &Environment, edits: &Edits) -> Self {
        let touched = edits.services();
        let terms = |environment: &Environment| {
            let services = touched
                .iter()
                .filter_map(|name| Some(hash_service(name, environment.service(name)?)));
            services.fold(hash_heading_and_shared(environment), u128::wrapping_add)
        };
        Self(self.0.wrapping_sub(terms(before)).wrapping_add(terms(after)))
    }
}

fn hash_heading_and_shared(environment: &Environment) -> u128 {
    let mut bytes = Bytes::default();
    bytes.field(b'P', &environment.project);
    bytes.field(b'E', &environment.name);
    bytes.optional(b'h', environment.host.as_deref());
    bytes.variables(b'S', &environment.shared);
    bytes.declarations(&environment.declarations);
    bytes.hash()
}

fn hash_service(name: &str, service: &Service) -> u128 {
    let mut bytes = Bytes::default();
    bytes.field(b'N', name);
    bytes.settings(&service.settings);
    bytes.variables(b'F', &service.file);
    bytes.variables(b'V', &service.variables);
    bytes.hash()
}

/// Fields, each as a letter, its text, and a byte that no UTF-8 has.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn field(&mut self, letter: u8, text: &str) {
        self.0.push(letter);
        self.0.extend_from_slice(text.as_bytes());
        self.0.push(0xff);
    }

    fn optional(&mut self, letter: u8, text: Option<&str>) {
        if let Some(text) = text {
            self.field(letter, text);
        }
    }

    fn flag(&mut self, letter: u8, is_set: bool) {
        self.optional(letter, is_set.then_some(""));
    }

    fn settings(&mut self, settings: &Settings) {
        let Settings { kind, port, domains, branch, host, inherit, injected, declarations } =
            settings;
        self.field(b'k', &kind.to_string());
        self.optional(b'p', port.map(|port| port.to_string()).as_deref());
        for domain in domains {
            self.field(b'd', domain);
        }
        self.optional(b'b', branch.as_deref());
        self.optional(b'h', host.as_deref());
        self.flag(b'i', !inherit);
        for (key, text) in injected {
            self.field(b'I', key);
            self.field(b'=', text);
        }
        self.declarations(declarations);
    }

    fn declarations(&mut self, declarations: &Declarations) {
        for (key, declaration) in declarations {
            self.field(b'C', key);
            self.declaration(declaration);
        }
    }

    fn declaration(&mut self, declaration: &Declaration) {
        let Declaration { description, optional, value_type, one_of, pattern } = declaration;
        self.optional(b'e', description.as_deref());
        self.optional(b'n', optional.map(|optional| optional.to_string()).as_deref());
        self.optional(b't', value_type.map(|name| name.to_string()).as_deref());
        self.flag(b'l', one_of.is_some());
        for value in one_of.iter().flatten() {
            self.field(b'v', value);
        }
        self.optional(b'x', pattern.as_deref());
    }

    fn variables(&mut self, letter: u8, variables: &Variables) {
        for (key, variable) in variables {
            self.field(letter, key);
            self.variable(variable);
        }
    }

    fn variable(&mut self, variable: &Variable) {
        let Some(stored) = variable.outline() else { return };
        self.field(b'=', stored.text());
        self.flag(b'm', variable.mark() == Mark::Given);
        self.flag(b'a', variable.mark() == Mark::Assumed);
        self.optional(b'?', variable.pending().map(|pending| pending.code()));
        self.optional(b'o', variable.outside().map(OutsideAddress::as_str));
        if stored.produced().next().is_none() {
            return;
        }
        for part in stored.to_parts() {
            self.field(b'w', part.written());
            let Part::Produced(produced) = part else { continue };
            self.field(b'r', &produced.result);
            self.flag(b's', produced.secret);
            match &produced.origin {
                Origin::Draw(call) => self.field(b'D', call),
                Origin::Host(service) => self.field(b'H', service),
                Origin::Port(service) => self.field(b'O', service),
                Origin::Answer(input) => self.field(b'A', input),
                Origin::Sealed => self.field(b'Z', ""),
                _ => {}
            }
        }
    }

    fn hash(&self) -> u128 {
        let mut hasher = SipHasher13::new();
        hasher.write(&self.0);
        hasher.finish128().as_u128()
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        format!("{:032x}", fingerprint.0)
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&text, 16).map(Self).map_err(|_| "a fingerprint is 32 hex digits")
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Fingerprint")
    }
}
