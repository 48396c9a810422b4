//! Comments, as the descriptions of the variables that they stand beside.

use std::collections::BTreeMap;

use super::interpolation::name_at;

const LONGEST: usize = 1_024;
/// Before a colon, these start a remark, and are no key.
const REMARKS: [&str; 6] = ["NOTE", "TODO", "WARNING", "IMPORTANT", "DOCS", "SEE"];

/// Makes one text of the comments above a line and after it, each with its `#`.
pub(super) fn description(comments: &[&str]) -> Option<String> {
    let mut words: Vec<&str> = Vec::new();
    for comment in comments {
        let text = comment.trim_matches(|c: char| c == '#' || c.is_whitespace());
        if is_setting(text) {
            // What stood above it was about that, and its value may be a secret.
            words.clear();
        } else if text.contains(char::is_alphanumeric) {
            let is_rule =
                |word: &&str| word.len() > 2 && word.chars().all(|c| "-=*_#~".contains(c));
            words.extend(text.split_whitespace().filter(|word| !is_rule(word)));
        }
    }
    cut_short(words.into_iter())
}

/// As many of the words as a description may have.
pub(super) fn cut_short<'a>(words: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut length = 0;
    let words = words.take_while(|word| {
        length += word.len() + 1;
        length <= LONGEST
    });
    let text = Vec::from_iter(words).join(" ").replace(char::is_control, "");
    (!text.is_empty()).then_some(text)
}

/// Whether a comment is a line that was switched off, such as `API_KEY=…` or `- DEBUG: "1"`.
fn is_setting(text: &str) -> bool {
    let text = text.trim_start_matches(['-', ' ', '"', '\'']);
    let text = text.strip_prefix("export ").unwrap_or(text);
    let key = name_at(text);
    let after = text.strip_prefix(key).unwrap_or_default().trim_start();
    let is_upper_case = !key.contains(char::is_lowercase) && !REMARKS.contains(&key);
    !key.is_empty() && (after.starts_with('=') || after.starts_with(':') && is_upper_case)
}

/// The comments of a Compose file, which Compose does not pass on.
#[derive(Default)]
pub(super) struct YamlComments(BTreeMap<(Option<String>, String), String>);

impl YamlComments {
    /// Notes those beside each `KEY: …` and `- KEY=…`. It goes by lines, and needs no YAML but the indentation.
    pub(super) fn read(&mut self, text: &str) {
        let (mut comments, mut service) = (Vec::new(), None);
        let (mut is_in_services, mut service_indent, mut block_indent) = (false, None, None);
        for line in text.lines() {
            let content = line.trim_start();
            let indent = line.len() - content.len();
            // Inside a `|` or a `>`, a `#` is part of a value.
            if block_indent.is_some_and(|outer| indent > outer || content.is_empty()) {
                continue;
            }
            if content.starts_with('#') {
                comments.push(content);
                continue;
            }
            let entry = content.trim_start_matches(['-', ' ', '"', '\'']);
            let key = entry.split([':', '=', '"', '\'', ' ']).next().unwrap_or_default();
            let (code, comment) = split_comment(content);
            block_indent = code
                .trim_end()
                .trim_end_matches(['-', '+'])
                .ends_with(['|', '>'])
                .then_some(indent);
            if indent == 0 && !content.is_empty() {
                (is_in_services, service) = (key == "services", None);
            } else if is_in_services
                && !key.is_empty()
                && *service_indent.get_or_insert(indent) == indent
            {
                service = Some(key.to_owned());
            } else {
                comments.extend(comment);
                self.0.extend(
                    description(&comments).map(|text| ((service.clone(), key.to_owned()), text)),
                );
            }
            comments.clear();
        }
    }

    /// The description in the service's own lines, or else in an anchor outside the services.
    pub(super) fn of(&self, service: &str, key: &str) -> Option<String> {
        let under =
            |service: Option<&str>| self.0.get(&(service.map(str::to_owned), key.to_owned()));
        under(Some(service)).or_else(|| under(None)).cloned()
    }
}

/// A `#` with a quote after it may be inside a string, so it counts as none.
fn split_comment(line: &str) -> (&str, Option<&str>) {
    match line.split_once(" #") {
        Some((code, comment)) if !code.contains(['"', '\'']) || !comment.contains(['"', '\'']) => {
            (code, Some(comment))
        }
        _ => (line, None),
    }
}
