//! `highlight`, `problems`, `complete` and `target`.

use varlace_ide::{BadCaret, Context};

use crate::answer::Report;
use crate::failure::{Failure, required};
use crate::request::{Op, Request};

pub(crate) fn answer(context: &Context, request: &Request) -> Result<Report, Failure> {
    let key = required(request.key.as_deref(), "key")?;
    let mut field = context.field(request.service.as_deref(), key).units(request.units);
    if let Some(access) = &request.access {
        field = field.access(access);
    }
    if let Some(is_secret) = request.secret {
        field = field.secret(is_secret);
    }
    let text = required(request.text.as_ref(), "text")?.expose();
    let caret = required(request.caret, "caret");
    Ok(match request.op {
        Op::Highlight => Report::Tokens(field.highlight(text)),
        Op::Complete => Report::Offers(field.complete(text, caret?)?),
        Op::Target => Report::Target(field.target(text, caret?)?),
        _ => Report::Problems(field.problems(text)),
    })
}

impl From<BadCaret> for Failure {
    fn from(error: BadCaret) -> Self {
        Self::bad_request(format!("{error}; `units` says what it counts"))
    }
}
