//! `highlight`, `problems`, `complete` and `target`.

use serde::Deserialize;
use serde_json::value::RawValue;
use varlace::{Grants, View, Written};
use varlace_ide::{BadCaret, Context, Units};

use crate::answer::Report;
use crate::dialect::DialectChoice;
use crate::failure::{Failure, required};
use crate::request::{Op, Request, given};

/// The fields of a [`Request`] that a console has a use for. To read the rest takes much code.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `op` and `view`")]
pub(crate) struct EditorRequest {
    op: Op,
    #[serde(default, deserialize_with = "given")]
    id: Option<Box<RawValue>>,
    dialect: Option<DialectChoice>,
    view: Option<View>,
    handle: Option<String>,
    #[serde(default, deserialize_with = "given")]
    access: Option<Grants>,
    service: Option<String>,
    key: Option<String>,
    text: Option<Written>,
    caret: Option<usize>,
    #[serde(default)]
    units: Units,
    secret: Option<bool>,
}

impl From<EditorRequest> for Request {
    fn from(from: EditorRequest) -> Self {
        Self {
            op: from.op,
            id: from.id,
            dialect: from.dialect,
            view: from.view,
            handle: from.handle,
            access: from.access,
            service: from.service,
            key: from.key,
            text: from.text,
            caret: from.caret,
            units: from.units,
            secret: from.secret,
            ..Self::default()
        }
    }
}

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
