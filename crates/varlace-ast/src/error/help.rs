//! What to do about each error.

use crate::{Choices, ErrorKind, Pending, Target};

impl ErrorKind {
    /// The fix, if one is known. `Display` is the fault alone.
    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::Unterminated => "close it, or set the value as literal text",
            Self::EmptyExpression => "write a reference in it, such as ${{ db.DATABASE_URL }}",
            Self::InvalidExpression { .. } => {
                "write a reference such as ${{ db.DATABASE_URL }}, or set the value as literal text"
            }
            Self::TooManyFilters { .. } => "move some into another variable",
            Self::InvalidReference { .. } => {
                "write a service's name, a dot and a key, as in ${{ db.DATABASE_URL }}"
            }
            Self::UnknownFunction { name, choices } | Self::UnknownFilter { name, choices } => {
                return choices.listed(name.shown());
            }
            Self::BadArguments { usage, .. } | Self::OutOfRange { usage, .. } => {
                return Some(format!("write {usage}"));
            }
            Self::MisleadingArguments { fix, .. } => fix,
            Self::KeyAsText { word, service } => {
                let service = service.as_deref().unwrap_or("SERVICE");
                let word = word.shown().unwrap_or("KEY");
                return Some(format!(
                    "write {service}.{word} for the variable, or \"{word}\" for the text"
                ));
            }
            Self::FilterFailed { .. } => return None,
            Self::WrongShape { .. } => "change the value, or its declaration",
            Self::TooMuchWork { .. } => {
                "use fewer filters such as bcrypt, or give less text to sha256 and to patterns"
            }
            Self::UnevaluatedCall { .. } => {
                "set it as a service variable, whose calls run when it is written"
            }
            Self::InputOutsideTemplate { .. } => "write the value itself",
            Self::UnknownInput { key, choices } => return choices.hint(key.shown()),
            Self::MisplacedDefault => {
                "put it straight after a reference, or give an input its own `default`"
            }
            Self::MissingService { target, choices } => {
                return choices.hint(target.service().shown());
            }
            Self::MissingKey { target, choices } => return Some(missing_key(target, choices)),
            Self::UnknownHost { service, choices } | Self::UnknownService { service, choices } => {
                return choices.hint(service.shown());
            }
            Self::UnknownKey { target, choices } => return choices.hint(target.key().shown()),
            Self::Unset => "give it one with `set`",
            Self::Pending(Pending::Sealed) => "open it with its key first",
            Self::Pending(Pending::NotDrawn) => "draw it first",
            Self::Pending(Pending::NotSupplied) => "fetch what `needs` lists, and supply it",
            Self::Cycle { .. } => "replace one of them with a value",
            Self::TooDeep { .. } => "point one of them closer to the value",
            Self::ValueTooLarge { .. } => "shorten it, or give it to the service as a file",
            Self::ExpandedTooLarge { .. } => "shorten it, or what it references",
            Self::TotalTooLarge { .. } => "remove or shorten some",
            Self::NulByte => "encode it, as base64 for one",
            Self::UnsafeText => "leave the \"${{\" out",
        };
        Some(help.to_owned())
    }
}

fn missing_key(target: &Target, choices: &Choices) -> String {
    match target.key().shown().map(|key| choices.nearest(key)) {
        Some(Some(nearest)) => format!("did you mean {nearest}?"),
        Some(None) => "add it, or remove the reference".to_owned(),
        None => "add it, or set the value as literal text if this is part of the secret".to_owned(),
    }
}
