//! Text with `$NAME`, `${NAME}` and `${NAME:-text}` in it, as Compose reads those.

const DEEPEST: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Text(String),
    Use(Use),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Use {
    pub(super) name: String,
    pub(super) is_braced: bool,
    /// Whether empty text counts as no value, as it does after a colon.
    pub(super) minds_empty: bool,
    pub(super) operation: Operation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Plain,
    /// `${NAME:-text}`
    Default(Vec<Part>),
    /// `${NAME:?message}`
    Required,
    /// `${NAME:+text}`
    Alternative(Vec<Part>),
}

/// `None` if a `${` is malformed. `$$` is one dollar.
pub(super) fn parse(mut text: &str) -> Option<Vec<Part>> {
    parts(&mut text, 0)
}

/// Each use in `parts`, the nested ones too.
pub(super) fn uses(parts: &[Part]) -> Vec<&Use> {
    let mut all = Vec::new();
    for part in parts {
        let Part::Use(used) = part else { continue };
        all.push(used);
        if let Operation::Default(inner) | Operation::Alternative(inner) = &used.operation {
            all.extend(uses(inner));
        }
    }
    all
}

/// The name that `text` starts with, which may be empty.
pub(super) fn name_at(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    text.get(..end)
        .filter(|name| !name.starts_with(|c: char| c.is_ascii_digit()))
        .unwrap_or_default()
}

/// Reads to the end, or inside braces up to and with the one that closes them.
fn parts(rest: &mut &str, depth: usize) -> Option<Vec<Part>> {
    let (mut parts, mut text, mut open_braces) = (Vec::new(), String::new(), 0_usize);
    loop {
        let mut characters = rest.chars();
        let character = characters.next();
        *rest = characters.as_str();
        match character {
            None if depth > 0 => return None,
            None => break,
            Some('}') if depth > 0 && open_braces == 0 => break,
            Some('$') if take(rest, "$") => text.push('$'),
            Some('$') if rest.starts_with('{') || !name_at(rest).is_empty() => {
                parts.extend((!text.is_empty()).then(|| Part::Text(std::mem::take(&mut text))));
                parts.push(Part::Use(one_use(rest, depth)?));
            }
            Some(other) => {
                open_braces += usize::from(other == '{');
                open_braces = open_braces.saturating_sub(usize::from(other == '}'));
                text.push(other);
            }
        }
    }
    parts.extend((!text.is_empty()).then_some(Part::Text(text)));
    Some(parts)
}

/// Reads what follows a `$`.
fn one_use(rest: &mut &str, depth: usize) -> Option<Use> {
    let is_braced = take(rest, "{");
    let name = name_at(rest).to_owned();
    if name.is_empty() || depth == DEEPEST {
        return None;
    }
    take(rest, &name);
    if !is_braced || take(rest, "}") {
        return Some(Use { name, is_braced, minds_empty: false, operation: Operation::Plain });
    }
    let minds_empty = take(rest, ":");
    let operation = if take(rest, "-") {
        Operation::Default(parts(rest, depth + 1)?)
    } else if take(rest, "+") {
        Operation::Alternative(parts(rest, depth + 1)?)
    } else if take(rest, "?") {
        parts(rest, depth + 1).map(|_message| Operation::Required)?
    } else {
        return None;
    };
    Some(Use { name, is_braced, minds_empty, operation })
}

fn take(rest: &mut &str, start: &str) -> bool {
    rest.strip_prefix(start).map(|after| *rest = after).is_some()
}
