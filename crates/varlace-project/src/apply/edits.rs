//! What a draft comes to. Only its end state counts: a value that it wrote and replaced is left out.

use itertools::{EitherOrBoth, Itertools};

use super::Drafted;
use crate::{Address, Edits, Environment, Put, Variables};

static NONE: Variables = Variables::new();

impl Drafted {
    pub(crate) fn edits(&self, before: &Environment) -> Edits {
        let after = &self.environment;
        let mut edits = Edits::default();
        edits.heading = (!after.has_heading_of(before)).then(|| after.heading());
        edits.renamed = self.log.renamed_services();
        compare(&before.shared, &after.shared, |key| Address::new(None, key), &mut edits);

        for name in self.log.touched() {
            let former = self.log.renamed_from(name);
            let has_moved_away = edits.renamed.contains_key(name);
            let is_replaced = former.is_some() || after.service(name).is_none();
            if before.service(name).is_some() && is_replaced && !has_moved_away {
                edits.removed.insert(name.clone());
            }
            let Some(new) = after.service(name) else { continue };
            let old = match former {
                Some(former) => before.service(former),
                None => before.service(name).filter(|_| !has_moved_away),
            };
            match old {
                None => _ = edits.added.insert(name.clone(), new.settings.clone()),
                Some(old) if old.settings == new.settings => {}
                Some(_) => _ = edits.updated.insert(name.clone(), new.settings.clone()),
            }
            let (old_file, old_own) = old.map_or((&NONE, &NONE), |old| (&old.file, &old.variables));
            compare(old_file, &new.file, |key| Address::in_file(name, key), &mut edits);
            compare(old_own, &new.variables, |key| Address::new(Some(name), key), &mut edits);
        }
        edits
    }
}

/// Adds what differs in one tier.
fn compare(old: &Variables, new: &Variables, address: impl Fn(&str) -> Address, edits: &mut Edits) {
    for pair in old.iter().merge_join_by(new, |(old_key, _), (new_key, _)| old_key.cmp(new_key)) {
        match pair {
            EitherOrBoth::Both((_, old), (_, new)) if old == new => {}
            EitherOrBoth::Both(_, (key, new)) | EitherOrBoth::Right((key, new)) => {
                edits.put.push(Put { address: address(key), variable: new.clone() });
            }
            EitherOrBoth::Left((key, _)) => edits.deleted.push(address(key)),
        }
    }
}
