//! `import`.

use std::io;
use std::path::Path;

use varlace_local::{ImportOptions, Imported, Skipped, Source};

use super::change::{WORD_NOTE, changed, place, what_hides};
use crate::arguments::{Global, Import};
use crate::failure::{Failure, Outcome};
use crate::print::{self, list, status};

pub(super) fn import(global: &Global, import: &Import) -> Outcome {
    let (service, file) = match (import.shared, import.words.as_slice()) {
        (true, [file]) => (None, file),
        (false, [service, file]) => (Some(service.as_str()), file),
        _ => return Err(Failure::usage("name a service and a file; or --shared and a file")),
    };
    let source = if file == "-" {
        Source::read(io::stdin(), "standard input")
    } else {
        Source::open(Path::new(file), file)
    }?;
    let commit = global.commit(global.project()?.root());
    let editor = global.editor()?.force(import.force.force).local(import.local.local);
    let options = ImportOptions {
        literal: import.literal,
        expand: import.expand,
        plain: &import.plain,
        secret: &import.secret,
        commit: commit.as_deref(),
    };
    let imported = editor.import(global.environment(), service, &source, options)?;
    print::notes(notes(&imported));
    let done = format!("Imported {} into {}.", imported.count, place(global, &import.local));
    changed(done, &imported.changed.plan)?;
    for (side, keys) in [("Secret", &imported.secret), ("Plain", &imported.plain)] {
        let keys = if keys.is_empty() { "none".to_owned() } else { list(keys) };
        status(format_args!("{side}: {keys}."));
    }
    if !imported.changed.replaced.is_empty() {
        let keys = imported.changed.replaced.iter().map(|address| &address.key);
        status(format_args!("Replaced a secret: {}.", list(keys)));
    }
    for (why, keys) in &imported.skipped {
        let why = match why {
            Skipped::Unchanged => "Unchanged",
            Skipped::Empty => "Skipped, since empty text would blank a secret or a required value",
            Skipped::Injected => "Skipped, since the platform gives them",
            Skipped::Outside => "Skipped, since they have an outside value in them",
            _ => "Skipped, since the file gives them no value",
        };
        status(format_args!("{why}: {}.", list(keys)));
    }
    Ok(())
}

fn notes(imported: &Imported) -> Vec<String> {
    let mut notes = Vec::new();
    if !imported.unexpanded.is_empty() {
        let keys = list(&imported.unexpanded);
        notes.push(format!(
            "$NAME and ${{NAME}} stay text, in {keys}; a reference is ${{{{ NAME }}}}"
        ));
    }
    if !imported.changed.words.is_empty() {
        let keys = list(imported.changed.words.iter().map(|address| &address.key));
        notes.push(format!(
            "{WORD_NOTE}; if one of these is no secret, import again with --plain KEY: {keys}"
        ));
    }
    notes.extend(what_hides(&imported.changed));
    notes
}
