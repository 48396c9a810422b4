//! Three filters that a history's engine gets from its host, and what the model makes of each.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::slice::Iter;

use super::{Failure, Name, Runs, Walk, text_of};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Filter {
    /// Its input, a `+` and its argument.
    With(Name),
    /// A hash of its input and its salt. It is slow.
    Hash,
    /// The length of its input, which is public.
    Length,
}

pub(crate) const HASH_LENGTH: usize = 16;

pub(crate) fn check_with(input: &str) -> Result<(), &'static str> {
    if matches!(input.len(), 0 | 2 | 3) { Err("its input has 0, 2 or 3 bytes") } else { Ok(()) }
}

pub(crate) fn check_hash(input: &str) -> Result<(), &'static str> {
    if matches!(input.len(), 4..=6) { Err("its input has 4 to 6 bytes") } else { Ok(()) }
}

pub(crate) fn hash(input: &str, salt: &str) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one((input, salt)))
}

impl Walk<'_> {
    /// `unknowns` is the count from before the input was read.
    pub(super) fn filtered(
        &mut self,
        filter: &Filter,
        input: Runs,
        unknowns: usize,
        is_new: bool,
        salts: &mut Iter<'_, String>,
    ) -> Result<Runs, Failure> {
        let (text, is_known) = (text_of(&input), self.unknowns == unknowns);
        let mut is_secret = input.iter().any(|(_, secret)| *secret);
        let output = match filter {
            Filter::With(name) => {
                let argument = self.variable(name.clone())?;
                is_secret |= argument.iter().any(|(_, secret)| *secret);
                match check_with(&text) {
                    Ok(()) => format!("{text}+{}", text_of(&argument)),
                    Err(_) if is_known => return self.fail("filter_failed", 0),
                    Err(_) => hash(&text, &text_of(&argument)),
                }
            }
            Filter::Hash => {
                if is_known && check_hash(&text).is_err() {
                    return self.fail("filter_failed", 0);
                }
                self.slow_runs += usize::from(is_new);
                if self.slow_runs > self.world.slow_runs {
                    return self.fail("too_much_work", 0);
                }
                self.unknowns += usize::from(self.world.is_ahead);
                hash(&text, salts.next().unwrap())
            }
            Filter::Length => {
                is_secret = false;
                text.len().to_string()
            }
        };
        if output.len() > self.world.expanded {
            return self.fail("expanded_too_large", 0);
        }
        Ok(vec![(output, is_secret)])
    }
}
