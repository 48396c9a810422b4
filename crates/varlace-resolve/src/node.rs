//! One variable that a resolver has reached.

use std::borrow::Cow;

use varlace_ast::Pending;
use varlace_grammar::find_opener;

use crate::arena::{Arena, Handle};
use crate::{Text, Value};

pub(crate) struct Node<'a> {
    pub(crate) service: &'a str,
    pub(crate) key: &'a str,
    /// Its stored text, if that has expressions.
    pub(crate) stored: &'a str,
    /// Its value, once it has one.
    pub(crate) value: Handle<'a>,
    /// The references in the longest chain that starts here, once it is finished.
    pub(crate) height: usize,
    /// Whether all that its expressions make is secret.
    pub(crate) secret: bool,
    pub(crate) is_required: bool,
    /// Whether its value must pass the source's check.
    pub(crate) is_declared: bool,
    /// Whether a stand-in has gone into its value, which the release will then have another of.
    pub(crate) is_unknown: bool,
    pub(crate) state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// It has no expression, so it has its value, but that has not been held to the limits.
    Plain,
    /// The same, and it is declared.
    Unchecked,
    Waiting,
    /// On the stack.
    Open,
    Finished,
    Unreadable(Pending),
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub(crate) fn blank(service: &'a str, key: &'a str) -> Self {
        Self {
            service,
            key,
            stored: "",
            value: Handle::borrowed(""),
            height: 0,
            secret: false,
            is_required: false,
            is_declared: false,
            is_unknown: false,
            state: State::Plain,
        }
    }

    /// Fills in a blank node where it stays. To build it elsewhere and move it is measurably slower.
    #[inline(always)]
    pub(crate) fn fill(&mut self, value: &Value<'a>, all_secret: bool, arena: &mut Arena) {
        match *value {
            Value::Stored { text, secret } if find_opener(text).is_some() => {
                (self.stored, self.state) = (text, State::Waiting);
                self.secret = secret || all_secret;
            }
            Value::Stored { text, secret } | Value::Plain { text, secret } => {
                self.value = Handle::borrowed(text);
                if secret || all_secret {
                    arena.conceal(&mut self.value);
                }
            }
            Value::Injected(Cow::Borrowed(text)) => self.value = Handle::borrowed(text),
            Value::Injected(Cow::Owned(ref text)) => self.value = arena.copy(text),
            Value::InjectedSecret(ref text) => {
                self.value = arena.copy(text);
                arena.conceal(&mut self.value);
            }
            Value::Pending(pending) => self.state = State::Unreadable(pending),
            Value::Unset => {
                (self.is_required, self.is_unknown) = (true, true);
                arena.conceal(&mut self.value);
            }
            Value::Declared(ref text) => {
                self.is_declared = true;
                self.fill_with_text(text, State::Unchecked, all_secret, arena);
            }
            Value::StandIn(ref text) => {
                self.is_unknown = true;
                self.fill_with_text(text, State::Plain, all_secret, arena);
            }
        }
    }

    #[inline(never)]
    fn fill_with_text(
        &mut self,
        text: &Text<'a>,
        if_plain: State,
        all_secret: bool,
        arena: &mut Arena,
    ) {
        let secret = text.secret || all_secret && !text.is_injected;
        self.value = match text.text {
            Cow::Borrowed(stored) if text.may_have_expressions => {
                (self.stored, self.state, self.secret) = (stored, State::Waiting, secret);
                return;
            }
            Cow::Borrowed(plain) => Handle::borrowed(plain),
            Cow::Owned(ref plain) => arena.copy(plain),
        };
        self.state = if_plain;
        if secret {
            arena.conceal(&mut self.value);
        }
    }
}
