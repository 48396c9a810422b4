//! The second stage: what stands between the braces?

use nom::branch::alt;
use nom::bytes::complete::take_till1;
use nom::character::complete::char;
use nom::combinator::{eof, success, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, separated_pair, terminated};
use nom::{Offset, Parser};
use varlace_ast::{Call, Expression, Flaw, Malformed, Reference, Segment, Term, Token};

use crate::calls::{call, filter};
use crate::strings::string;
use crate::{NameRule, Syntax};

/// Parsers carry no error: a body that fails is judged as a whole, by `flaw`.
pub(crate) type Parsed<'a, T> = nom::IResult<&'a str, T, ()>;

pub(crate) const NO_MATCH: nom::Err<()> = nom::Err::Error(());

/// Gives a `part` of `whole` its position.
#[inline]
pub(crate) fn token<'a>(whole: Token<'a>, part: &'a str) -> Token<'a> {
    Token { text: part, start: whole.start.saturating_add(whole.text.offset(part)) }
}

/// One punctuation mark, and any white space around it.
#[inline]
pub(crate) fn mark<'a>(mark: char) -> impl Fn(&'a str) -> Parsed<'a, ()> {
    move |input| {
        let rest = input.trim_ascii_start().strip_prefix(mark).ok_or(NO_MATCH)?;
        Ok((rest.trim_ascii_start(), ()))
    }
}

/// Reads the trimmed `body` of the expression `source`.
#[inline]
pub(crate) fn parse<'a>(syntax: &Syntax, source: Token<'a>, body: &'a str) -> Segment<'a> {
    let limit = syntax.max_filters;
    let flaw = match term(syntax, source, body) {
        _ if body.is_empty() => Flaw::Empty,
        Ok((filters, term)) => match terminated(many0_count(filter), eof).parse(filters) {
            Ok((_, count)) if count <= limit => {
                let filters = token(source, filters.trim_ascii_start());
                return Segment::Expression(Expression { source, term, filters });
            }
            Ok(_) => Flaw::TooManyFilters { limit },
            Err(_) => Flaw::InvalidExpression,
        },
        Err(_) => flaw(syntax, body),
    };
    Segment::Malformed(Malformed { source, body: token(source, body), flaw })
}

/// The term that runs up to the filters, or to the end.
#[inline]
fn term<'a>(syntax: &Syntax, source: Token<'a>, body: &'a str) -> Parsed<'a, Term<'a>> {
    let at = |part: &'a str| token(source, part);
    let has_filters = syntax.max_filters > 0;
    let end = move |rest: &'a str| -> Parsed<'a, ()> {
        let ends = rest.is_empty() || has_filters && rest.trim_ascii_start().starts_with('|');
        if ends { Ok((rest, ())) } else { Err(NO_MATCH) }
    };
    let on = |enabled: bool| verify(success(()), move |_: &()| enabled);

    let quoted = delimited(char('"'), take_till1(|c| c == '"' || c == '\\'), char('"'));
    let service = alt((
        name(&syntax.service).map(str::trim_ascii_end),
        (on(syntax.quoted_services), quoted).map(|((), service)| service),
    ));
    let full = separated_pair(service, mark('.'), name(&syntax.key)).map(|(service, key)| {
        if syntax.inputs && service == "inputs" {
            return Term::Input(at(key));
        }
        Term::Reference(Reference { service: Some(at(service)), key: at(key) })
    });
    let own = verify(name(&syntax.key), |key: &str| syntax.own_keys && !key.contains('.'))
        .map(|key| Term::Reference(Reference { service: None, key: at(key) }));
    let call = (on(syntax.calls), call(has_filters)).map(|((), (name, arguments))| {
        Term::Call(Call { name: at(name), arguments: at(arguments) })
    });
    let string = (on(syntax.strings), string).map(|((), string)| Term::String(at(string)));

    alt((terminated(full, end), terminated(own, end), call, terminated(string, end))).parse(body)
}

#[inline]
fn name<'a>(rule: &NameRule) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    |input| rule.split(input).map(|(name, rest)| (rest, name)).ok_or(NO_MATCH)
}

/// Why `body` starts with no term.
fn flaw(syntax: &Syntax, body: &str) -> Flaw {
    let is_string = syntax.strings && body.starts_with(['"', '\'']);
    let mut term = body.chars().take_while(|&c| c != '|' || syntax.max_filters == 0);
    if !is_string && term.any(|c| c == '.') {
        Flaw::InvalidReference
    } else {
        Flaw::InvalidExpression
    }
}
