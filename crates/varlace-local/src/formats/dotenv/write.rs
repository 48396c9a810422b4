//! A value for a `.env` file. Compose and `import` read any value back, and the other readers most.

/// In single quotes if they can hold it, since nearly every reader takes that as it is.
pub(crate) fn quoted(value: &str) -> String {
    if fits_single_quotes(value) {
        return format!("'{value}'");
    }
    let mut text = String::from('"');
    for character in value.chars() {
        match character {
            '\\' | '"' | '$' => text.extend(['\\', character]),
            // On one line, so that a reader which stops early cannot take the rest for entries.
            '\n' => text.push_str(r"\n"),
            '\r' => text.push_str(r"\r"),
            _ => text.push(character),
        }
    }
    text + "\""
}

/// The readers that may get another value from its [`quoted`] form.
pub(crate) fn misreaders(value: &str) -> Vec<&'static str> {
    let is_single = fits_single_quotes(value);
    let has = |characters: &[char]| !is_single && value.contains(characters);
    let has_variable = value.split_once("${").is_some_and(|(_, rest)| rest.contains('}'));
    let readers = [
        ("node --env-file", has(&['\\', '"', '$', '\r'])),
        ("npm's dotenv", has(&['\\', '"', '$'])),
        (
            "python-dotenv",
            has(&['$'])
                || has_variable
                || is_single && value.contains(r"\\")
                || value.ends_with('\\'),
        ),
        ("a shell's `source`", has(&['\n', '\r', '`'])),
    ];
    readers.into_iter().filter(|&(_, misreads)| misreads).map(|(name, _)| name).collect()
}

/// Values that may be misread come last, and after them those that end in a backslash: some releases of
/// python-dotenv take that for an escape of the quote, and swallow the next line.
pub(crate) fn position(value: &str) -> impl Ord + use<> {
    (value.ends_with('\\'), !misreaders(value).is_empty())
}

/// A backslash at the end would escape the quote, and a file's carriage returns may be dropped.
fn fits_single_quotes(value: &str) -> bool {
    !value.contains(['\'', '\r']) && !value.ends_with('\\')
}
