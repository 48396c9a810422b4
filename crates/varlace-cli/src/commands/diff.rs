//! `diff`.

use varlace_local::Diff;

use crate::arguments::Global;
use crate::failure::Outcome;
use crate::print;

pub(super) fn diff(global: &Global, names: [&str; 2]) -> Outcome {
    let diff = global.project()?.diff(names)?;
    print::notes(diff.notes.iter().cloned());
    if global.json {
        return Ok(print::json(&diff)?);
    }
    let mut sections = sections(&diff, names);
    sections.retain(|(_, rows)| !rows.is_empty());
    if sections.is_empty() {
        print::line("Nothing differs, and they have no secret in common.")?;
    }
    for (heading, rows) in sections {
        print::line(heading)?;
        let indented = |[name, values]: [String; 2]| [format!("  {name}"), values];
        print::table(rows.into_iter().map(indented))?;
    }
    Ok(())
}

fn sections(diff: &Diff, [first, second]: [&str; 2]) -> Vec<(String, Vec<[String; 2]>)> {
    let mut sections = Vec::new();
    for only in &diff.only {
        let mut rows = named(only.services.iter().map(|name| format!("service {name}")));
        rows.extend(named(&only.variables));
        sections.push((format!("Only in {}", only.environment), rows));
    }
    let different = diff.different.iter().map(|each| {
        let [one, other] =
            each.values.each_ref().map(|text| if text.is_empty() { "(empty)" } else { text });
        [each.address.to_string(), format!("{one} -> {other}")]
    });
    sections.extend([
        (format!("Different ({first} -> {second})"), different.collect()),
        ("Different only in a secret".to_owned(), named(&diff.different_secrets)),
        ("The same secret in both".to_owned(), named(&diff.equal_secrets)),
        ("Not compared, since one has no value to read".to_owned(), named(&diff.not_compared)),
    ]);
    sections
}

fn named(names: impl IntoIterator<Item = impl ToString>) -> Vec<[String; 2]> {
    names.into_iter().map(|name| [name.to_string(), String::new()]).collect()
}
