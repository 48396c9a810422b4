//! Calls, filters and their arguments.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::combinator::all_consuming;
use nom::multi::separated_list0;
use nom::sequence::{preceded, separated_pair};
use varlace_ast::{Argument, Call, Expression, FilterArgument, Reference, Term};

use crate::Syntax;
use crate::body::{NO_MATCH, Parsed, mark, reference, token};
use crate::strings::{self, string};

/// The filters of an expression, from left to right.
#[inline]
pub fn filters<'a>(expression: &Expression<'a>) -> impl Iterator<Item = Call<'a>> + use<'a> {
    let all = expression.filters;
    let mut rest = all.text;
    std::iter::from_fn(move || {
        let (after, (name, arguments)) = filter(rest).ok()?;
        rest = after;
        Some(Call { name: token(all, name), arguments: token(all, arguments) })
    })
}

/// The arguments of a call, or `None` if they are not words and strings between commas.
pub fn arguments<'a>(call: &Call<'a>) -> Option<Vec<Argument<'a>>> {
    let all = call.arguments;
    if all.text.is_empty() {
        return Some(Vec::new());
    }
    let argument = alt((
        word.map(|word| Argument::Word(token(all, word))),
        string.map(|string| Argument::String(token(all, string))),
    ));
    let (_, arguments) =
        all_consuming(separated_list0(mark(','), argument)).parse(all.text).ok()?;
    Some(arguments)
}

impl Syntax {
    /// The arguments of a filter, or `None` if they are not words, strings and references between commas.
    pub fn filter_arguments<'a>(&self, filter: &Call<'a>) -> Option<Vec<FilterArgument<'a>>> {
        let all = filter.arguments;
        if all.text.is_empty() {
            return Some(Vec::new());
        }
        let with_service = |input: &'a str| match reference(self, all, input)? {
            (rest, Term::Reference(found)) if found.service.is_some() => Ok((rest, found)),
            _ => Err(NO_MATCH),
        };
        let argument = alt((
            with_service.map(FilterArgument::Reference),
            word.map(|word| FilterArgument::Word(token(all, word))),
            string.map(|string| FilterArgument::String(token(all, string))),
        ));
        let (_, arguments) =
            all_consuming(separated_list0(mark(','), argument)).parse(all.text).ok()?;
        Some(arguments)
    }

    /// The references of an expression, from left to right: its term's, and those of its filters.
    pub fn references<'a>(
        &self,
        expression: &Expression<'a>,
    ) -> impl Iterator<Item = Reference<'a>> + use<'a> {
        let of_term = match expression.term {
            Term::Reference(reference) => Some(reference),
            _ => None,
        };
        let mut of_filters = Vec::new();
        if expression.filters.text.contains('.') {
            for filter in filters(expression) {
                for argument in self.filter_arguments(&filter).unwrap_or_default() {
                    if let FilterArgument::Reference(reference) = argument {
                        of_filters.push(reference);
                    }
                }
            }
        }
        of_term.into_iter().chain(of_filters)
    }
}

/// `| name` or `| name(arguments)`.
#[inline]
pub(crate) fn filter(input: &str) -> Parsed<'_, (&str, &str)> {
    let bare = word.map(|name: &str| name.split_at(name.len()));
    preceded(mark('|'), alt((call(true), bare))).parse(input)
}

/// `name(arguments)`, up to the end or, where there are filters, to a `|`.
pub(crate) fn call<'a>(
    has_filters: bool,
) -> impl Parser<&'a str, Output = (&'a str, &'a str), Error = ()> {
    separated_pair(word, mark('('), move |input: &'a str| {
        let end = if has_filters { closing_parenthesis(input) } else { input.len().checked_sub(1) };
        let (arguments, rest) = end.and_then(|end| input.split_at_checked(end)).ok_or(NO_MATCH)?;
        Ok((rest.strip_prefix(')').ok_or(NO_MATCH)?, arguments.trim_ascii_end()))
    })
}

fn closing_parenthesis(input: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += match input.as_bytes().get(at..)? {
            [] => return None,
            [b')', rest @ ..] if matches!(rest.trim_ascii_start(), [] | [b'|', ..]) => {
                return Some(at);
            }
            rest @ [b'"' | b'\'', ..] => strings::length(rest)?,
            _ => 1,
        };
    }
}

fn word(input: &str) -> Parsed<'_, &str> {
    take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-').parse(input)
}
