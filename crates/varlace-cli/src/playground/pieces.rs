//! A written value, cut up for the page to colour and to link.

use serde::Serialize;
use varlace::ast::Span;
use varlace_ide::{Field, Range, Target, TokenKind};

#[derive(Serialize)]
pub(super) struct Piece {
    text: String,
    kind: TokenKind,
    is_faulty: bool,
    target: Option<Target>,
}

impl Piece {
    /// Text that is not read, whatever it looks like.
    pub(super) fn plain(text: String) -> Vec<Self> {
        vec![Self { text, kind: TokenKind::Text, is_faulty: false, target: None }]
    }

    /// The tokens of `text`. Those of one reference are one piece, and so one link.
    pub(super) fn all(field: &Field<'_>, text: &str, faults: &[Span]) -> Vec<Self> {
        let mut targets = field.targets(text).into_iter().peekable();
        let (mut pieces, mut done) = (Vec::new(), 0);
        for token in field.highlight(text) {
            if token.range.start < done {
                continue;
            }
            let target = targets.next_if(|target| target.range.start == token.range.start);
            let Range { start, end } = target.as_ref().map_or(token.range, |target| target.range);
            pieces.push(Self {
                text: Span::new(start, end).of(text).to_owned(),
                kind: token.kind,
                is_faulty: faults.iter().any(|fault| fault.start < end && start < fault.end),
                target,
            });
            done = end;
        }
        pieces
    }
}
