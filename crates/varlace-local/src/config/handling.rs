//! What a config says of a variable to the command line alone: `secret` and `file`.

use varlace::{Address, Service};

use super::declared::flag;
use super::raw::Fields;
use crate::{Diagnostic, Loaded};

/// Each field is `None` where a table does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Handling {
    /// Whether a value that is given for it is secret, however harmless it looks.
    pub(crate) secret: Option<bool>,
    /// Whether `run` passes it as the path of a file.
    pub(crate) file: Option<bool>,
}

impl Handling {
    pub(super) fn read(fields: &Fields) -> Result<Self, Diagnostic> {
        Ok(Self { secret: flag(fields, "secret")?, file: flag(fields, "file")? })
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub(super) fn over(self, weaker: Self) -> Self {
        Self { secret: self.secret.or(weaker.secret), file: self.file.or(weaker.file) }
    }
}

impl Loaded<'_> {
    /// Whether the config has `file = true` for this variable.
    pub fn is_file(&self, address: &Address) -> bool {
        self.handling(address).file == Some(true)
    }

    /// Whether the config has `secret = true` for it. For a shared one, any app's word counts.
    pub(crate) fn is_declared_secret(&self, address: &Address) -> bool {
        let says_so = |address: &Address| self.handling(address).secret == Some(true);
        let app_says_so = |app: &str| says_so(&Address::new(Some(app), &address.key));
        let mut apps = self.configured.services().filter(|(_, service)| service.inherits());
        says_so(address) || address.service.is_none() && apps.any(|(app, _)| app_says_so(app))
    }

    fn handling(&self, address: &Address) -> Handling {
        let at = |address: &Address| {
            self.layered.declared.get(address).map(|declared| declared.handling).unwrap_or_default()
        };
        let service = address.service().and_then(|name| self.configured.service(name));
        if service.is_some_and(|service: &Service| service.inherits()) {
            at(address).over(at(&Address::new(None, &address.key)))
        } else {
            at(address)
        }
    }
}
