//! The grammar's part of a dialect.

use varlace_ast::{Expression, Segment, Term};

use crate::{CharClass, NameRule, Segments};

/// How the end of an expression is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Boundary {
    /// At the first `}}`.
    FirstCloser,
    /// At the first `}}` outside a string.
    PastStrings,
    /// At a `}}` that follows one run of characters without white space or braces.
    /// An opener with anything else behind it is text.
    OneRun,
}

/// Which forms a dialect has, and how it spells names. Start from a preset and change fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Syntax {
    /// Where an expression ends.
    pub boundary: Boundary,
    /// A service's name in a reference.
    pub service: NameRule,
    /// A key in a reference.
    pub key: NameRule,
    /// Whether `${{ KEY }}` means a variable of the value's own service.
    pub own_keys: bool,
    /// Whether a service's name may stand in double quotes.
    pub quoted_services: bool,
    /// Whether `name(…)` is a call.
    pub calls: bool,
    /// Whether `inputs.KEY` is a template's answer, and not a reference to a service.
    pub inputs: bool,
    /// Whether a string is a term.
    pub strings: bool,
    /// The most filters in one expression. With 0, the dialect has none.
    pub max_filters: usize,
}

impl Syntax {
    /// varlace's own syntax, with strings and filters.
    pub fn standard() -> Self {
        let slug = CharClass::ascii(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'-');
        let key = NameRule::new(
            CharClass::ascii(|c| c.is_ascii_alphanumeric() || b"_.-".contains(&c)),
            "a letter or `_`, then letters, digits, `_`, `.` and `-`",
        );
        Self {
            boundary: Boundary::PastStrings,
            service: NameRule::new(slug, "lowercase letters, digits and hyphens"),
            key: key.starting_with(CharClass::ascii(|c| c.is_ascii_alphabetic() || c == b'_')),
            own_keys: true,
            quoted_services: false,
            calls: true,
            inputs: true,
            strings: true,
            max_filters: 8,
        }
    }

    /// Nebula's syntax: `slug.KEY`, calls and `inputs.KEY`.
    pub fn nebula() -> Self {
        let key = NameRule::new(
            CharClass::ascii(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == b'_'),
            "a capital letter or `_`, then capitals, digits and `_`",
        );
        Self {
            boundary: Boundary::FirstCloser,
            key: key.starting_with(CharClass::ascii(|c| c.is_ascii_uppercase() || c == b'_')),
            own_keys: false,
            strings: false,
            max_filters: 0,
            ..Self::standard()
        }
    }

    /// shed's syntax: references alone, and all else is text.
    pub fn shed() -> Self {
        let any_but = |others: &'static [u8], description: &str| NameRule {
            first: None,
            characters: CharClass::except(|c| c.is_ascii_whitespace() || others.contains(&c)),
            description: description.to_owned(),
        };
        Self {
            boundary: Boundary::OneRun,
            service: any_but(b"{}.", "any text without spaces, braces or dots"),
            key: any_but(b"{}", "any text without spaces or braces"),
            calls: false,
            inputs: false,
            strings: false,
            max_filters: 0,
            ..Self::standard()
        }
    }

    /// Railway's syntax: references to services of any name, and calls.
    pub fn railway() -> Self {
        let bare = CharClass::except(|c| c.is_ascii_control() || b"{}.\"".contains(&c));
        Self {
            service: NameRule::new(bare, "any text that a reference can spell"),
            quoted_services: true,
            inputs: false,
            strings: false,
            max_filters: 0,
            ..Self::standard()
        }
    }

    /// The segments of `value`, from left to right.
    #[inline]
    pub fn parse<'a>(&self, value: &'a str) -> Segments<'_, 'a> {
        Segments::new(self, value)
    }

    /// How a reference spells the service `name`, if it can: bare, or else in quotes.
    pub fn spell_service(&self, name: &str) -> Option<String> {
        [name.to_owned(), format!("\"{name}\"")].into_iter().find(|spelling| {
            // Twice, so that a stray quote in the name cannot pair up with another.
            let value = format!("${{{{{spelling}.K}}}}").repeat(2);
            let reads_back = |segment: Segment<'_>| match segment {
                Segment::Expression(Expression { term: Term::Reference(reference), .. }) => {
                    reference.service.is_some_and(|service| service.text == name)
                }
                _ => false,
            };
            !name.is_empty() && self.parse(&value).all(reads_back)
        })
    }
}
