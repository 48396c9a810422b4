//! Reads an expression's list of filters.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use varlace_ast::{
    Call, Error, ErrorKind, Excerpt, Expression, FilterArgument, Reference, Segment, Span, Term,
    Token,
};
use varlace_grammar::{Syntax, filters, unquote};

use crate::filters::Usage;
use crate::memo::Id;
use crate::{Filter, Policy};

const DEFAULT: &str = "default";

/// A filter with its arguments.
pub(crate) struct Step<'a> {
    pub(crate) name: &'a str,
    pub(crate) filter: &'a Filter,
    pub(crate) operands: Vec<Operand<'a>>,
}

/// An argument. A reference is first looked up, and then expanded.
pub(crate) enum Operand<'a> {
    Text(Cow<'a, str>),
    Reference(Reference<'a>),
    Unreached(Id),
    Reached(Id),
}

/// What a write must know of a value's filters.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct FilterUses<'a> {
    /// Their faults, from left to right.
    pub faults: Vec<Error>,
    /// How many of them are salted.
    pub salts: usize,
    /// Their arguments without quotes that may be meant as keys, each with the span of its expression.
    pub words: Vec<(Span, Token<'a>)>,
}

impl Policy {
    /// Looks at the filters of `text`. It reads no variable.
    #[doc(hidden)]
    pub fn filter_uses<'a>(&self, syntax: &Syntax, text: &'a str, secret: bool) -> FilterUses<'a> {
        let mut uses = FilterUses::default();
        if !text.contains('|') {
            return uses;
        }
        for segment in syntax.parse(text) {
            let Segment::Expression(expression) = segment else { continue };
            let mut steps = Vec::new();
            let report = |fault| uses.faults.push(fault);
            self.read_filters(syntax, &expression, secret, &mut steps, report);
            uses.salts += steps.iter().filter(|step| step.filter.is_salted).count();
            for call in filters(&expression) {
                // A filter with a usage of its own has judged its words.
                if self.filters.get(call.name.text).is_some_and(|filter| filter.usage.is_some()) {
                    continue;
                }
                for argument in syntax.filter_arguments(&call).unwrap_or_default() {
                    if let FilterArgument::Word(word) = argument {
                        uses.words.push((expression.source.span(), word));
                    }
                }
            }
        }
        uses
    }

    /// Adds the expression's filters to `steps`, and returns the argument of its `default`.
    pub(crate) fn read_filters<'a>(
        &'a self,
        syntax: &Syntax,
        expression: &Expression<'a>,
        secret: bool,
        steps: &mut Vec<Step<'a>>,
        mut report: impl FnMut(Error),
    ) -> Option<Operand<'a>> {
        let mut default = None;
        for (position, call) in filters(expression).enumerate() {
            let name = call.name.text;
            let read = match (name, self.filters.get(name)) {
                (DEFAULT, _) if position > 0 || !matches!(expression.term, Term::Reference(_)) => {
                    Err(ErrorKind::MisplacedDefault)
                }
                (DEFAULT, _) => operands(syntax, call, &(1..=1), None, secret)
                    .map(|mut operands| default = operands.pop()),
                (_, Some(filter)) => {
                    operands(syntax, call, &filter.arity, filter.usage.as_ref(), secret)
                        .map(|operands| steps.push(Step { name, filter, operands }))
                }
                (_, None) => Err(ErrorKind::UnknownFilter {
                    name: Excerpt::new(name, secret),
                    choices: self.filters.keys().map(String::as_str).chain([DEFAULT]).collect(),
                }),
            };
            if let Err(kind) = read {
                report(Error::new(kind).at(expression.source.span()));
            }
        }
        default
    }
}

fn operands<'a>(
    syntax: &Syntax,
    call: Call<'a>,
    arity: &RangeInclusive<usize>,
    usage: Option<&Usage>,
    secret: bool,
) -> Result<Vec<Operand<'a>>, ErrorKind> {
    let name = call.name.text;
    let fits = |given: &Vec<FilterArgument<'_>>| {
        arity.contains(&given.len()) && usage.is_none_or(|usage| (usage.allows)(given))
    };
    let Some(given) = syntax.filter_arguments(&call).filter(fits) else {
        let usage = usage.map_or_else(|| usual_usage(name, arity), |usage| usage.text.clone());
        let arguments = Excerpt::new(call.arguments.text, secret);
        return Err(ErrorKind::BadArguments { name: name.to_owned(), arguments, usage });
    };
    let operands = given.into_iter().map(|argument| match argument {
        FilterArgument::Word(word) => Operand::Text(word.text.into()),
        FilterArgument::String(string) => Operand::Text(unquote(string.text)),
        FilterArgument::Reference(reference) => Operand::Reference(reference),
    });
    Ok(operands.collect())
}

fn usual_usage(name: &str, arity: &RangeInclusive<usize>) -> String {
    match (*arity.start(), *arity.end()) {
        (_, 0) => format!("{name}, with none"),
        (fewest, most) if fewest == most => {
            format!("{name}({})", vec!["\"text\""; most].join(", "))
        }
        (fewest, most) => format!("{name}(…), with {fewest} to {most} arguments"),
    }
}
