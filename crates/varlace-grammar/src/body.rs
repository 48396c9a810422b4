//! The second stage: what stands between the braces?

use nom::branch::alt;
use nom::bytes::complete::take_till1;
use nom::character::complete::char;
use nom::combinator::{eof, success, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, terminated};
use nom::{Offset, Parser};
use varlace_ast::{Call, Expression, Flaw, Malformed, Reference, Segment, Term, Token};

use crate::calls::{call, filter};
use crate::strings::string;
use crate::{NameRule, Syntax};

/// Parsers carry no error: a body that fails is judged as a whole, by `flaw`.
pub(crate) type Parsed<'a, T> = nom::IResult<&'a str, T, ()>;

pub(crate) const NO_MATCH: nom::Err<()> = nom::Err::Error(());

/// Gives a `part` of `whole` its position.
pub(crate) fn token<'a>(whole: Token<'a>, part: &'a str) -> Token<'a> {
    Token { text: part, start: whole.start.saturating_add(whole.text.offset(part)) }
}

/// One punctuation mark, and any white space around it.
pub(crate) fn mark<'a>(mark: char) -> impl Fn(&'a str) -> Parsed<'a, ()> {
    move |input| {
        let rest = input.trim_ascii_start().strip_prefix(mark).ok_or(NO_MATCH)?;
        Ok((rest.trim_ascii_start(), ()))
    }
}

/// Reads the trimmed `body` of the expression `source`.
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
fn term<'a>(syntax: &Syntax, source: Token<'a>, body: &'a str) -> Parsed<'a, Term<'a>> {
    let at = |part: &'a str| token(source, part);
    let has_filters = syntax.max_filters > 0;
    let end = move |rest: &'a str| -> Parsed<'a, ()> {
        let ends = rest.is_empty() || has_filters && rest.trim_ascii_start().starts_with('|');
        if ends { Ok((rest, ())) } else { Err(NO_MATCH) }
    };
    let on = |enabled: bool| verify(success(()), move |_: &()| enabled);

    let call = (on(syntax.calls), call(has_filters)).map(|((), (name, arguments))| {
        Term::Call(Call { name: at(name), arguments: at(arguments) })
    });
    let string = (on(syntax.strings), string).map(|((), string)| Term::String(at(string)));

    let reference = |input: &'a str| reference(syntax, source, input);
    alt((terminated(reference, end), call, terminated(string, end))).parse(body)
}

/// `service.KEY`, `inputs.KEY` or `KEY`.
pub(crate) fn reference<'a>(
    syntax: &Syntax,
    source: Token<'a>,
    input: &'a str,
) -> Parsed<'a, Term<'a>> {
    let service = match name(&syntax.service, input) {
        Ok((rest, service)) => Ok((rest, service.trim_ascii_end())),
        Err(_) if syntax.quoted_services => {
            delimited(char('"'), take_till1(|c| c == '"' || c == '\\'), char('"')).parse(input)
        }
        Err(error) => Err(error),
    };
    let (service, input) =
        match service.and_then(|(rest, service)| Ok((service, mark('.')(rest)?.0))) {
            Ok((service, rest)) => (Some(service), rest),
            Err(_) => (None, input),
        };
    let (rest, key) = name(&syntax.key, input)?;
    Ok((
        rest,
        match service {
            None if !syntax.own_keys || key.bytes().any(|byte| byte == b'.') => {
                return Err(NO_MATCH);
            }
            Some("inputs") if syntax.inputs => Term::Input(token(source, key)),
            _ => Term::Reference(Reference {
                service: service.map(|name| token(source, name)),
                key: token(source, key),
            }),
        },
    ))
}

fn name<'a>(rule: &NameRule, input: &'a str) -> Parsed<'a, &'a str> {
    rule.split(input).map(|(name, rest)| (rest, name)).ok_or(NO_MATCH)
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
