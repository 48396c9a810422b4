//! Moving an environment on to a new key.

use std::collections::{BTreeMap, BTreeSet};

use varlace::seal::Key;

use super::lines::{Person, Succession};
use super::{Access, KeyId, KeyIds, Member, Opener};
use crate::state::State;
use crate::{Address, Error, Project, Result};

/// What a rotation did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Rotated {
    /// The id of the new key.
    pub id: String,
    /// The members who have it.
    pub members: BTreeSet<String>,
    /// Who was listed and does not get it, though nobody revoked them: only one branch or an older key
    /// had them, or their line was not made by a holder.
    pub left_out: BTreeSet<String>,
    /// The environments that had the old key too. The new key does not hold it, and so each value was sealed anew.
    pub shared_with: Vec<String>,
    /// The secrets that the old key opens.
    pub secrets: Vec<Address>,
}

impl State {
    /// Gives a new key to whoever is a member under every newest key, but for the one who is `revoked`.
    ///
    /// A former member can make a branch of keys with anyone in it. So a grant on one side alone does not count.
    pub(crate) fn rotate_key(
        &mut self,
        project: &Project,
        revoked: Option<&str>,
    ) -> Result<Rotated> {
        let (keyring, name) = (&project.keyring, self.environment.clone());
        self.access.check_trusted()?;
        let mut lineage = self.access.lineage.clone();
        let newest = lineage.newest();
        for id in &newest {
            self.access.require(id, keyring)?;
        }
        self.open_strays(keyring)?;

        let listed = std::mem::take(&mut lineage.members);
        let granted = Vec::from_iter(listed.iter().filter(|member| self.access.is_granted(member)));
        let staying = staying(&granted, &newest, revoked, &keyring.public_keys()?);
        let mut leaving: BTreeMap<KeyId, BTreeSet<Person>> =
            newest.iter().map(|id| (id.clone(), self.former_through_opener(project, id))).collect();
        for member in granted.iter().filter(|member| !staying.contains_key(&member.public_key)) {
            leaving.entry(member.key.clone()).or_default().insert(member.person());
        }

        let key = Key::generate()?;
        let mut rotated = Rotated { id: key.id().to_owned(), ..Rotated::default() };
        rotated.shared_with = project.sharing(&name, &lineage)?;
        let former = BTreeSet::from_iter(lineage.steps().flat_map(|step| step.without.clone()));
        for member in listed.iter().filter(|member| !staying.contains_key(&member.public_key)) {
            if Some(member.name.as_str()) != revoked && !former.contains(&member.person()) {
                rotated.left_out.insert(member.name.clone());
            }
        }
        for (old, without) in leaving {
            let (old, holds) =
                (self.access.require(&old, keyring)?, rotated.shared_with.is_empty());
            lineage.successions.insert(Succession::new(&key, old, holds, without)?);
        }
        for (public_key, name) in staying {
            lineage.members.insert(Member::new(name, &public_key.parse()?, &key)?);
            rotated.members.insert(name.clone());
        }
        lineage.openers = self.next_openers(project, &key, !rotated.shared_with.is_empty())?;
        self.unkept = lineage.openers.is_empty().then(|| key.clone());
        self.access.renew(&name, &lineage, &key);
        self.lineage = lineage;
        Ok(rotated)
    }

    /// Moves a preview on if the key that opens it has been replaced, so that no leaver reads its next secret.
    pub(crate) fn follow_opener(&mut self, project: &Project) -> Result<()> {
        let name = self.environment.clone();
        for opener in self.lineage.openers.clone() {
            let Some((owner, lineage)) = project.owner(opener.under())? else { continue };
            Access::of_owner(project, owner, lineage)?.check_not_behind()?;
            if lineage.newest().contains(opener.under()) {
                continue;
            }
            project.newest_of(opener.under(), &name)?;
            // A leaver could have written these lines, so a person must see who gets the new key.
            if !self.lineage.members.is_empty() {
                let message = format!("{name} opens with a key of {owner} that has been replaced");
                return Err(Error::new("stale_key", message).with_help(format!(
                    "check `varlace -e {name} key list`, and run `varlace -e {name} key rotate`"
                )));
            }
            self.rotate_key(project, None)?;
            project.keyring.tell(format!("{name} gets a new key, since {owner} has one"));
            break;
        }
        Ok(())
    }

    /// Binds a preview's key to the name that the state has now.
    pub(crate) fn move_openers(&mut self, project: &Project, from: &str) -> Result<()> {
        for opener in std::mem::take(&mut self.lineage.openers) {
            let under = project.any_key(opener.under())?;
            let under = under.ok_or_else(|| project.keyring.lacks(opener.under(), from))?;
            let key = self.access.require(&opener.key, &project.keyring)?;
            self.lineage.openers.insert(Opener::new(&self.environment, key, &under)?);
        }
        self.access.lineage = self.lineage.clone();
        Ok(())
    }

    /// What opened a preview goes on opening it. So does a key in `VARLACE_KEY` that it shared.
    fn next_openers(
        &self,
        project: &Project,
        key: &Key,
        was_shared: bool,
    ) -> Result<BTreeSet<Opener>> {
        let (name, lineage) = (&self.environment, &self.access.lineage);
        if let Some(opener) = lineage.openers.first() {
            return Ok([Opener::new(name, key, &project.newest_of(opener.under(), name)?)?].into());
        }
        if !was_shared || !project.is_preview(name) {
            return Ok(BTreeSet::new());
        }
        let pin = project.keyring.given.pins().into_iter().find(|id| lineage.ids().contains(id));
        let shared = pin.and_then(|id| self.access.keys.get(&id));
        shared.iter().map(|under| Opener::new(name, key, under)).collect()
    }
}

/// By public key, the name of each who gets the next key. Whoever makes that has it in any case.
fn staying<'a>(
    granted: &[&'a Member],
    newest: &KeyIds,
    revoked: Option<&str>,
    own: &[String],
) -> BTreeMap<&'a String, &'a String> {
    let mut people: BTreeMap<&String, Vec<&Member>> = BTreeMap::new();
    for member in granted {
        people.entry(&member.public_key).or_default().push(member);
    }
    let mut staying = BTreeMap::new();
    for (public_key, lines) in people {
        let Some(current) = lines.iter().find(|line| newest.contains(&line.key)) else { continue };
        let has_all = newest.iter().all(|id| lines.iter().any(|line| line.key == *id));
        let is_revoked = lines.iter().any(|line| Some(line.name.as_str()) == revoked);
        if !is_revoked && (has_all || own.contains(public_key)) {
            staying.insert(public_key, &current.name);
        }
    }
    staying
}
