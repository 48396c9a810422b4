//! What to do about each fault of a change.

use super::ChangeError;

impl ChangeError {
    /// The fix, if one is known. `Display` is the fault alone.
    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::InvalidKey { rule, .. } => return Some(format!("a key is {rule}")),
            Self::InvalidService { rule, .. } => rule,
            Self::UnknownKind { kind, choices } => return choices.listed(kind.shown()),
            Self::NulInSetting | Self::NulInName => "remove it",
            Self::ServiceExists { .. } => "choose another name",
            Self::StagedService { .. } => "make this change there, or apply that one first",
            Self::StoredElsewhere { fix, .. } => (*fix)?,
            Self::UnknownSharedKey { key, choices } => return choices.hint(key.shown()),
            Self::FileWithoutService => "name the service, or choose another place",
            Self::SettingWithoutService => "name a service for the rest",
            Self::KeyExists { .. } => "choose another key, or remove that one first",
            Self::SharedReference { .. } => "give those apps their own value first",
            Self::FileNamesOld { .. } => "change it in the file too",
            Self::MayReference => "open the sealed values first",
            Self::NothingToRotate => "set a new value instead, or rotate what it references",
            Self::OutsideTemplate { service, choices } => return choices.hint(service.shown()),
            Self::InjectedInTemplate => "the platform gives those, with `update_service`",
            Self::AddressInTemplate => "make it required, and give it its address once installed",
            Self::InjectedInGroup => "set a variable instead",
            Self::RotatedOutside => "change it there",
            Self::Forbidden(forbidden) => forbidden.help()?,
            Self::DisturbsHidden | Self::FaultInHidden => "ask someone who may",
            Self::StaleReview { .. } => "stage it again, and have that reviewed",
            Self::FirstStartOnly => "if it has started, change it inside the database too",
            Self::KeptSecret => "if it is harmless, set it again with `secret: false`",
            Self::RawInUrl { filter: None, .. } => "percent-encode them",
            Self::RawInUrl { filter: Some(name), .. } => {
                return Some(format!("add `| {name}` to the reference"));
            }
            Self::RequiredOptional => "declare it again without that",
            Self::MissingInput { .. }
            | Self::WrongAnswer { .. }
            | Self::InvalidDeclaration { .. }
            | Self::InvalidAddress(_)
            | Self::UnknownChange
            | Self::NoRandomness(_) => return None,
        };
        Some(help.to_owned())
    }
}
